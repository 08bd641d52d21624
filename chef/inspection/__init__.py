"""Looks at models, compares them and cuts them."""
