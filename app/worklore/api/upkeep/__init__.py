"""The review queue, Consolidation and Compaction."""
