"""Runs a model before and after its rewrites, and leaves out those that move a result."""
