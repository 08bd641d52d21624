"""A Model to a Recipe."""
