"""A file in any syntax, or a dict, to the cases of its recipe. Only the syntax that is needed gets imported."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from chef import file_kinds, files
from chef.errors import ChefError, quoted
from chef.model.collector import paused_collector
from chef.recipe.contents.data import RecipeData
from chef.recipe.contents.source import Source, Span, read_recipe_bytes
from chef.recipe.syntax.suffixes import is_recipe, syntax_of

if TYPE_CHECKING:
    from chef.recipe.syntax.yaml.tree import Tree

Params = Mapping[str, Any]


class UnreadCase(NamedTuple):
    id: str
    params: dict[str, str]
    read: Callable[[], RecipeData]


def cases_in_file(path: Path, params: Params | None = None, root: Path | None = None) -> list[UnreadCase]:
    if found := file_kinds.of_folder(path):
        raise ChefError(f"{path}: not a recipe: {found}")
    with files.reporting("read", path), path.open("rb") as file:
        if not is_recipe(path) and (kind := file_kinds.recognized(file.peek())):
            raise ChefError(f"{path}: not a recipe: {file_kinds.described(kind)}")
        syntax, folder = syntax_of(path), path.absolute().parent
        if syntax == "binary":
            from chef.recipe.syntax.protobuf.reader import parse_binary

            source = Source(str(path))
            message = parse_binary(source, read_recipe_bytes(source.name, file))
            recipe = RecipeData(message, source, folder=folder, data_root=root)
            return [sole_case(source, params, lambda: recipe)]
        source = Source.read(str(path), file)
    if syntax == "text":
        return [sole_case(source, params, partial(read_protobuf_text, source, folder, root))]
    return cases_in_yaml(source, folder, root, params)


def cases_in_yaml(
    source: Source, folder: Path, root: Path | None = None, params: Params | None = None
) -> list[UnreadCase]:
    from chef.recipe.syntax.yaml.tree import parse_yaml

    with paused_collector():
        return _matrix_cases(parse_yaml(source), source, folder, root, params)


def cases_in_dict(recipe: Mapping[str, Any], params: Params | None, root: Path | None) -> list[UnreadCase]:
    from chef.recipe.syntax.yaml.tree import from_python

    return _matrix_cases(from_python(recipe), Source(), Path.cwd(), root, params)


def read_protobuf_text(source: Source, folder: Path, data_root: Path | None = None) -> RecipeData:
    from chef.recipe.syntax.protobuf.reader import TextLocator, parse_text

    return RecipeData(parse_text(source), source, TextLocator(source), folder, data_root)


def sole_case(source: Source, params: Params | None, read: Callable[[], RecipeData]) -> UnreadCase:
    refuse_params(source, params)
    return UnreadCase(Path(source.name).stem, {}, read)


def refuse_params(source: Source, params: Params | None) -> None:
    if params:
        raise source.error(Span(), f"it has no matrix, and so no parameter {quoted(next(iter(params)))}")


def _matrix_cases(
    tree: "Tree", source: Source, folder: Path, root: Path | None, params: Params | None
) -> list[UnreadCase]:
    from chef.recipe.syntax.yaml.matrix import Matrix, Point
    from chef.recipe.syntax.yaml.reader import YamlReader

    matrix, stem = Matrix(tree, source, params or {}), Path(source.name).stem
    id_of = partial(matrix.id_of, stem=stem)

    def read(point: Point) -> RecipeData:
        case = Source(source.name, source.text, id_of(point) if point else "")
        reader = YamlReader(case)
        return RecipeData(reader.read(matrix.expanded(point, case)), case, reader.locate, folder, root, reader.held)

    cases = [UnreadCase(id_of(point), point, partial(read, point)) for point in matrix.points()]
    # Ids become file names, also where the file system ignores case.
    uses = Counter(case.id.lower() for case in cases)
    if uses[commonest := max(uses, key=uses.__getitem__)] > 1:
        raise matrix.error(matrix.at, f"two cases have the id {quoted(commonest)}; a mapping can name values apart")
    return cases
