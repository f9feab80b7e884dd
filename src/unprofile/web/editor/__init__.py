"""The text tab: a post, what its author chose for it, and what the page shows of both."""
