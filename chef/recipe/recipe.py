"""Recipe: what users hold. It stands above the writer, which needs only its data."""

from pathlib import Path

from chef.files import PathLike
from chef.recipe.contents.data import RecipeData


class Recipe(RecipeData):
    """`message` is the ModelRecipe of recipe.proto. `str` gives the recipe as YAML, with its weights in it."""

    def save(self, path: PathLike) -> None:
        """Write it in the syntax of the path's suffix, with its large weights in a file beside it."""
        from chef.recipe.writing import save

        save(self, Path(path))

    def __str__(self) -> str:
        from chef.recipe.writing import whole_text

        return whole_text(self).decode()

    def __repr__(self) -> str:
        return f"<Recipe of {sum(len(graph.operation) for _, graph in self.graphs())} operations>"
