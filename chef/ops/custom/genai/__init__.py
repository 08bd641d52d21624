"""The `odml.` ops of LiteRT, for language models."""
