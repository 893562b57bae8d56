"""Train the tone network, on text that people rated and on model-written feedback."""
