"""Who did what, with negation and mood, and whether two clauses agree."""
