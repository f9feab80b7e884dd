"""Deviyani's word-level methods."""
