"""Word vectors for Deviyani's methods: read from a source, or trained on the corpus."""
