"""Time and memory. Run nothing else meanwhile."""
