"""A ModelRecipe in as few lines of YAML as a person would write: constants in place, and one line for each thing."""

from collections import Counter
from typing import Any

from chef.recipe.syntax.literals import is_number
from chef.recipe.syntax.printing import WIDTH
from chef.recipe.syntax.yaml.layout import Block, BlockList, Shown, flow, lines, text
from chef.recipe.syntax.yaml.printer import shown_recipe
from chef.schemas import messages

_LONGEST_LINE = 1 << 16
_MOST_LINES = 15  # for one operation, however many operands it has


def print_compact(recipe: "messages.ModelRecipe") -> str:
    """An operand that has `type_from_use` and one reader is written in place, and so loses its handle."""
    shown: Any = shown_recipe(recipe)
    others = shown.get("graphs", {})
    bodies = others.values() if isinstance(others, dict) else [body for entry in others for body in entry.values()]
    for graph, body in zip([recipe, *recipe.graph], [shown, *bodies]):
        _compact_graph(graph, body)
    if test := shown.get("test"):
        sides = [side for side in ("inputs", "outputs") if side in test]
        for side in sides:
            entries = {name: _one_line(_plain(body)) for name, body in test[side].items()}
            test[side] = _one_line(entries) if len(entries) == 1 else entries
        test = shown["test"] = test if len(flow(test)) <= WIDTH // 2 else Block(test)
    crowded = [(test, "inputs"), (test, "outputs"), (shown, "operands")] if len(recipe.operation) == 1 else []
    for holder, key in crowded:
        if holder and key in holder and sum(1 for _ in lines(shown)) > _MOST_LINES:
            holder[key] = _one_line(holder[key])
    if crowded and isinstance(others, dict) and others and sum(1 for _ in lines(shown)) > _MOST_LINES:
        shown["graphs"] = Block({name: _one_line(body) for name, body in others.items()})
    return "".join(line + "\n" for line in lines(shown))


def _compact_graph(graph: Any, shown: Any) -> None:
    operands = shown.get("operands", {})
    uses = Counter(handle for operation in graph.operation for handle in operation.input)
    handles = [text(operand.name) for operand in graph.operand if operand.type_from_use and uses[operand.name] == 1]
    in_place = {handle: _in_place(operands.pop(handle)) for handle in handles}
    for operation in shown.get("operations", ()):
        if "inputs" in operation:
            operation["inputs"] = [in_place.get(handle, handle) for handle in operation["inputs"]]
    if operands:
        shown["operands"] = Block({handle: _one_line(_plain(body)) for handle, body in operands.items()})
    else:
        shown.pop("operands", None)
    if "operations" in shown:
        shown["operations"] = BlockList(map(_one_line, shown["operations"]))


def _in_place(operand: dict[str, Any]) -> Shown:
    del operand["type_from_use"]
    values = _plain(operand).get("values", "")
    is_bare = len(operand) == 1 and (isinstance(values, list) or is_number(values))
    return values if is_bare else operand


def _plain(operand: dict[str, Any]) -> dict[str, Any]:
    """Without a shape that the nesting of its values gives."""
    if "values" in operand and "shape" in operand:
        nesting, level = [], operand["values"]
        while isinstance(level, list) and level:
            nesting.append(len(level))
            level = level[0]
        if [*map(str, nesting)] == operand["shape"]:
            del operand["shape"]
    return operand


def _one_line(node: Shown) -> Shown:
    line = flow(node)
    return line if len(line) <= _LONGEST_LINE else node
