"""A recipe's `precision`: what is put aside, built in float32, and then converted."""
