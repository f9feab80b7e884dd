"""Whether a rewording still says what its source said. Each fault is a short, fixed reason."""
