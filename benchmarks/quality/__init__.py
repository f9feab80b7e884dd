"""How much is hidden, how much is kept, and whether the audit tells the truth."""
