"""Train the tone network, on rated sentences and on sentences that a teacher labels."""
