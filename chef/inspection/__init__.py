"""Describes models and compares them."""
