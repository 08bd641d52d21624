"""Recipes: both syntaxes, the matrix, and the way from a recipe to a model and back."""
