"""Fixtures, backends, comparison, and running a recipe's test block."""
