"""What `fit` learns, and how it is stored."""
