"""The policy and lookahead deciders."""
