"""Train the entailment model. docs/entailment.md gives the commands."""
