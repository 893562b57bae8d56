"""Group documents by what they mean, name the groups, and see why."""
