"""A Recipe to a Model."""
