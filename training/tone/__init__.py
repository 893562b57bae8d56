"""Train the role labeller: a large teacher labels text, and a small student learns from it."""
