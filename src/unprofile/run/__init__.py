"""Rewrite a whole file in chunks."""
