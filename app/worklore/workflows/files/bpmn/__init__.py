"""BPMN 2.0, read as tools save it and written as its schema demands."""
