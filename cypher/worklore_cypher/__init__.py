"""Every Cypher statement that Worklore runs, one to a file."""
