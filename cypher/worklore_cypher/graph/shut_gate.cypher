CYPHER 5
// Never committed. A change of schema is the one way to lock a label exclusively.
CREATE TEXT INDEX write_gate_shut FOR (gate:WriteGate) ON (gate.id)
