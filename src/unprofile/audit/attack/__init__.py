"""What attackers can still guess from the text, and how sure that result is."""
