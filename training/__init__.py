"""Train the tagger of stated facts. docs/tagger.md is its model card."""
