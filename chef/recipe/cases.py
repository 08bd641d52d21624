"""Opens a recipe, given in any form, as its cases."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chef import file_kinds, files
from chef.errors import ChefError, quoted
from chef.files import PathLike
from chef.model.collector import paused_collector
from chef.model.model import Model
from chef.recipe.cook.builder import cook
from chef.recipe.migration import migrated
from chef.recipe.recipe import Recipe
from chef.recipe.syntax.source import Source, Span, read_recipe_bytes
from chef.recipe.syntax.suffixes import is_recipe, syntax_of

if TYPE_CHECKING:
    from chef.recipe.syntax.yaml.tree import Tree

Params = Mapping[str, Any]


class Case:
    """One point of a recipe's matrix. `id` is the file's stem and the labels in `params`, joined by "-"."""

    def __init__(self, stem: str, params: dict[str, str], read: Callable[[], Recipe]) -> None:
        self.id = "-".join((stem, *params.values()))
        self.params = params
        self._read = read

    @property
    def recipe(self) -> Recipe:
        """Read when asked for, so that a mistake in one case leaves the others usable."""
        with paused_collector():
            return migrated(self._read())

    def build(self, *, seed: int | None = None, check: str | None = None) -> Model:
        return cook(self.recipe, seed=seed, check=check).model

    def __repr__(self) -> str:
        return f"<Case {self.id}>"


RecipeLike = PathLike | Mapping[str, Any] | Recipe | Case


def read_cases(recipe: RecipeLike, params: Params | None = None, data_root: PathLike | None = None) -> list[Case]:
    root = None if data_root is None else Path(data_root).absolute()
    if isinstance(recipe, Case):
        _refuse_params(Source(recipe.id), params)
        return [recipe]
    if isinstance(recipe, Recipe):
        return _one_case(recipe, params)
    if isinstance(recipe, Mapping):
        from chef.recipe.syntax.yaml.tree import from_python

        return _matrix_cases(from_python(recipe), Source(), Path.cwd(), root, params)
    if not isinstance(recipe, str | os.PathLike):
        raise ChefError(f"a recipe is a path, a dict or a Recipe, and this is a {type(recipe).__name__}")
    path = Path(recipe)
    if found := file_kinds.of_folder(path):
        raise ChefError(f"{path}: not a recipe: {found}")
    with files.reporting("read", path), path.open("rb") as file:
        if not is_recipe(path) and (kind := file_kinds.recognized(file.peek())):
            raise ChefError(f"{path}: not a recipe: {file_kinds.described(kind)}")
        syntax, folder = syntax_of(path), path.absolute().parent
        if syntax == "binary":
            from chef.recipe.syntax.protobuf.reader import parse_binary

            message = parse_binary(Source(str(path)), read_recipe_bytes(str(path), file))
            return _one_case(Recipe(message, Source(str(path)), folder=folder, data_root=root), params)
        source = Source.read(str(path), file)
    if syntax == "text":
        _refuse_params(source, params)
        return [Case(path.stem, {}, partial(read_protobuf_text, source, folder, root))]
    from chef.recipe.syntax.yaml.tree import parse_yaml

    with paused_collector():
        return _matrix_cases(parse_yaml(source), source, folder, root, params)


def read_case(recipe: RecipeLike, params: Params | None = None, data_root: PathLike | None = None) -> Case:
    first, *others = read_cases(recipe, params, data_root)
    if others:
        open_axes = [name for name, label in first.params.items() if any(label != o.params[name] for o in others)]
        text = f"its matrix has {len(others) + 1:,} cases; choose one by setting {', '.join(open_axes)}"
        raise ChefError(f"{'recipe' if isinstance(recipe, Mapping) else f'{recipe}:1:1'}: {text}")
    return first


def read_protobuf_text(source: Source, folder: Path, data_root: Path | None = None) -> Recipe:
    from chef.recipe.syntax.protobuf.reader import TextLocator, parse_text

    return Recipe(parse_text(source), source, TextLocator(source), folder, data_root)


def typed_params(assignments: Iterable[tuple[str, str]]) -> Params:
    """From the command line, where each value is YAML."""
    params = {}
    for name, text in assignments:
        from chef.recipe.syntax.yaml.tree import parse_argument

        params[name] = parse_argument(text, f"--set {name}")
    return params


def _refuse_params(source: Source, params: Params | None) -> None:
    if params:
        raise source.error(Span(), f"it has no matrix, and so no parameter {quoted(next(iter(params)))}")


def _one_case(recipe: Recipe, params: Params | None) -> list[Case]:
    _refuse_params(recipe.source, params)
    return [Case(Path(recipe.source.name).stem, {}, lambda: recipe)]


def _matrix_cases(tree: "Tree", source: Source, folder: Path, root: Path | None, params: Params | None) -> list[Case]:
    from chef.recipe.syntax.yaml.matrix import Matrix, Point
    from chef.recipe.syntax.yaml.reader import YamlReader

    matrix, stem = Matrix(tree, source, params or {}), Path(source.name).stem

    def read(point: Point) -> Recipe:
        case = Source(source.name, source.text, "-".join((stem, *point.values())) if point else "")
        reader = YamlReader(case)
        return Recipe(reader.read(matrix.expanded(point, case)), case, reader.locate, folder, root, reader.held)

    cases = [Case(stem, point, partial(read, point)) for point in matrix.points()]
    # Ids become file names, also where the file system ignores case.
    commonest, uses = Counter(case.id.lower() for case in cases).most_common(1)[0]
    if uses > 1:
        raise matrix.error(matrix.at, f"two cases have the id {quoted(commonest)}; a mapping can name values apart")
    return cases
