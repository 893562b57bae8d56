"""One run, from texts to named clusters."""
