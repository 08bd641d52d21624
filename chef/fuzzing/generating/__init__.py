"""Draws valid models, one operator after another, on concrete values."""
