"""One module for each system, with a `connect` that yields a `protocol.Store`."""
