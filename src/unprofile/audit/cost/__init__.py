"""What a rewrite did to the wording, the meaning and the grammar."""
