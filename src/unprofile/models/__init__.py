"""Download, convert and run models."""

import os

# The hub's client reads this when it is imported, by us or by transformers.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
