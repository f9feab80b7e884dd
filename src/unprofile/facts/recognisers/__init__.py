"""Each recogniser reads one `Analysis` and yields facts. They may overlap; the finder chooses."""
