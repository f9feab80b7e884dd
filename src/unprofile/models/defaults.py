"""The encoders that run unless the user names others."""

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_MASKED_LM = "distilbert/distilroberta-base"
DEFAULT_ENTAILMENT = "cross-encoder/nli-MiniLM2-L6-H768"
