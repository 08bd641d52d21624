"""Recipe text to a ModelRecipe, and back."""
