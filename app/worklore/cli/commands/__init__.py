"""The commands that call the API, a module to a topic."""
