"""Blinded sheets on which people rate rewrites, and their scores."""
