"""The ways of rewriting a text."""
