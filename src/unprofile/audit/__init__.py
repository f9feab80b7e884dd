"""Measure how much a rewrite still leaks, and what it cost."""
