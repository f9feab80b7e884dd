"""Choose the rows or sentences to withhold, so that what is kept reads alike in every class."""
