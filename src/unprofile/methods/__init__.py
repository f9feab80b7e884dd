"""The ways of rewriting a text that the product recommends."""
