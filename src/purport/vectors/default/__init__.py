"""The default method, `meaning`."""
