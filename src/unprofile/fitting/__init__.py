"""Learn a profile from labelled text."""
