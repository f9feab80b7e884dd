"""Download, convert and run pretrained models."""
