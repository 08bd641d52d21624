"""Recipe: one plain case, and where it came from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from chef.files import Bytes, PathLike
from chef.model.types import Array
from chef.recipe.storage import Storage
from chef.recipe.syntax.source import FieldPath, Place, Source

if TYPE_CHECKING:
    from chef.schemas.messages import Graph, ModelRecipe

FORMAT_VERSION = 2


@dataclass(eq=False, repr=False)
class Recipe:
    """`message` is the ModelRecipe of recipe.proto. `str` gives the recipe as YAML, with its weights in it."""

    message: "ModelRecipe"
    source: Source = field(default_factory=Source)
    locate: Callable[[FieldPath], Place] = lambda path: ""
    folder: Path = field(default_factory=Path.cwd)
    data_root: Path | None = None  # the folder that files may not leave, if not `folder`
    held: dict[str, Bytes | Array] = field(default_factory=dict)  # by path, the files that exist in memory only
    external_files: Mapping[str, Bytes] = field(default_factory=dict)  # as in Model
    lossy_copy_of: Path | None = None  # a model that it was made from, and does not build again

    def storage(self) -> Storage:
        return Storage(self.folder, self.data_root, self.held)

    def graphs(self) -> list[tuple[FieldPath, "ModelRecipe | Graph"]]:
        others: list[tuple[FieldPath, ModelRecipe | Graph]] = [
            (("graph", n), g) for n, g in enumerate(self.message.graph)
        ]
        return others if self.message.no_graph else [((), self.message), *others]

    def save(self, path: PathLike) -> None:
        """Write it in the syntax of the path's suffix, with its large weights in a file beside it."""
        from chef.recipe.writing import save

        save(self, Path(path))

    def __str__(self) -> str:
        from chef.recipe.writing import whole_text

        return whole_text(self).decode()

    def __repr__(self) -> str:
        return f"<Recipe of {sum(len(graph.operation) for _, graph in self.graphs())} operations>"


def graph_names(message: "ModelRecipe") -> list[str]:
    """In order of their numbers, with tflchef's defaults."""
    others = [graph.name if graph.HasField("name") else f"sub_{n}" for n, graph in enumerate(message.graph, 1)]
    return [message.name if message.HasField("name") else "main", *others]


def newer_format(version: int) -> str:
    return f"the recipe has format version {version}, and this release of chef reads up to {FORMAT_VERSION}"
