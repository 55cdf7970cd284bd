"""Files for other tools. They are imported when used, to keep the client quick to load."""
