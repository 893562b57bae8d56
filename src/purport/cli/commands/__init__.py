"""Each module has an `app` with a few related commands."""
