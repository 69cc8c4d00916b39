"""What the policy and lookahead deciders are made of, and what follows from it."""
