"""Find what a text states about its author, and mask or generalise it."""
