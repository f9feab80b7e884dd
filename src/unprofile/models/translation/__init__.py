"""Translation models: their families, their conversion, and the choice among them."""
