"""One plain case, and where it came from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from chef.files import Bytes
from chef.model.types import Array
from chef.recipe.contents.source import FieldPath, Place, Source
from chef.recipe.contents.storage import Storage
from chef.schemas import messages

FORMAT_VERSION = 2


@dataclass(eq=False, repr=False)
class RecipeData:
    """`message` is the ModelRecipe of recipe.proto."""

    message: "messages.ModelRecipe"
    source: Source = field(default_factory=Source)
    locate: Callable[[FieldPath], Place] = lambda path: ""
    folder: Path = field(default_factory=Path.cwd)
    data_root: Path | None = None  # the folder that files may not leave, if not `folder`
    held: dict[str, Bytes | Array] = field(default_factory=dict)  # by path, the files that exist in memory only
    external_files: Mapping[str, Bytes] = field(default_factory=dict)  # as in Model
    lossy_copy_of: Path | None = None  # a model that it was made from, and does not build again
    is_compact: bool = False  # its YAML has constants in place, and long lines rather than many

    def storage(self) -> Storage:
        return Storage(self.folder, self.data_root, self.held)

    def graphs(self) -> list[tuple[FieldPath, "messages.ModelRecipe | messages.Graph"]]:
        others = [(("graph", number), graph) for number, graph in enumerate(self.message.graph)]
        return [*others] if self.message.no_graph else [((), self.message), *others]


def graph_names(message: "messages.ModelRecipe") -> list[str]:
    """In order of their numbers, with tflchef's defaults."""
    others = [graph.name if graph.HasField("name") else f"sub_{n}" for n, graph in enumerate(message.graph, 1)]
    return [message.name if message.HasField("name") else "main", *others]


def newer_format(version: int) -> str:
    return f"the recipe has format version {version}, and this release of chef reads up to {FORMAT_VERSION}"
