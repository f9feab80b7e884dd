"""Sentences, protected spans and edits. Nothing here loads a model."""
