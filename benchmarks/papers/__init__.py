"""Every method beside the tables of Adelani et al. and of Deviyani."""
