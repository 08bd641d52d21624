"""The tree of one case to a ModelRecipe: what YAML says more briefly than the message does."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from chef.errors import ChefError, quoted
from chef.files import Bytes
from chef.model.packing import pack
from chef.model.types import STRING, Array
from chef.ops.base import OpChef
from chef.ops.roles import Role
from chef.recipe.contents.data import FORMAT_VERSION, newer_format
from chef.recipe.contents.operands import is_transposed, regrouped
from chef.recipe.contents.operations import chef_named, json_field, options_field, table_of
from chef.recipe.contents.source import FieldPath, Source
from chef.recipe.syntax import literals
from chef.recipe.syntax.yaml import spelling
from chef.recipe.syntax.yaml.fields import FieldReader, Keys, keys_of, option_keys
from chef.recipe.syntax.yaml.tree import Embedded, Entries, Items, Scalar, Tree, described, is_null, placed, scalar
from chef.schemas import messages

_LONGEST_STEM = 1000  # of the handles of constants in place, each of which repeats it
_JSON_NUMBER = r"[+-]?(?:[0-9]{1,40}|([0-9]+\.[0-9]*|\.?[0-9]+)([eE][+-]?[0-9]+)?)"


class YamlReader(FieldReader):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.held: dict[str, Bytes | Array] = {}
        self.handles: set[str] = set()  # so far, in the graph that is being read

    def read(self, tree: Tree) -> "messages.ModelRecipe":
        self.nodes[()] = tree
        # Keys that start with "x-" are the user's own, as a place for anchors.
        own = Entries(entry for entry in self.mapping(tree, "a recipe").items() if not entry[0].startswith("x-"))
        version = own.get(Scalar("version"))
        if isinstance(version, Scalar) and re.fullmatch("[0-9]{1,9}", version) and int(version) > FORMAT_VERSION:
            raise self.error(version, newer_format(int(version)))
        recipe = messages.ModelRecipe(defaults="INFERRED", check="ERROR")
        found = self.by_key(own, keys_of(recipe.DESCRIPTOR), "a recipe")
        first = self.text(found["name"], "name") if "name" in found and not is_null(found["name"]) else "main"
        others = self.named(found["graphs"], "graphs") if "graphs" in found else ()
        for number, name in enumerate([first, *(name for name, _ in others)]):
            self.graph_numbers.setdefault(name, []).append(number)
        self.read_graph(found, recipe, ())
        return recipe

    def read_message(self, node: Tree, what: str, target: Any, path: FieldPath) -> None:
        if target.DESCRIPTOR.name == "Operand":
            self.read_operand(node, f"operand {what}", target, path)
        elif target.DESCRIPTOR.name == "Graph":
            self.read_graph(self.by_key(node, keys_of(target.DESCRIPTOR), f"graph {what}"), target, path)
        else:
            super().read_message(node, what, target, path)

    def read_graph(self, found: dict[str, Tree], graph: Any, path: FieldPath) -> None:
        operations = found.pop("operations", None)
        self.read_fields(found, keys_of(graph.DESCRIPTOR), graph, path)
        for side in ("inputs", "outputs"):
            if found.get(side) == []:
                setattr(graph, f"no_{side}", True)
        for index, operand in enumerate(graph.operand):
            if not operand.name:
                raise self.error(self.nodes[*path, "operand", index], 'a handle cannot be empty; `name: ""` can')
        if operations is None or is_null(operations):
            return
        if not isinstance(operations, Items):
            raise self.error(operations, 'operations must be a list, with a "- " before each operation')
        self.handles = {operand.name for operand in graph.operand}
        for index, node in enumerate(operations):
            self.read_operation(node, graph, path, index)

    def read_operand(self, node: Tree, what: str, operand: Any, path: FieldPath) -> None:
        keys = keys_of(operand.DESCRIPTOR, *spelling.FILLERS)
        if not isinstance(node, Entries) and not is_null(node):
            raise self.error(node, f"{what} must be a mapping, such as {{shape: [1, 4]}} or {{values: [1, 4]}}")
        found = self.by_key(node, keys, what)
        self.read_fields(found, keys, operand, path)
        fillers = [key for key in found if key in spelling.FILLERS]
        if len(fillers) > 1:
            raise self.error(found[fillers[1]], f"{what} has both {fillers[0]} and {fillers[1]}; give one")
        if fillers:
            self.read_filler(found[fillers[0]], fillers[0], operand, (*path, "filler"))

    def read_filler(self, node: Tree, key: str, operand: Any, path: FieldPath) -> None:
        filler = operand.filler
        filler.tag, self.nodes[path] = spelling.FILLERS[key], node
        if is_null(node):
            raise self.error(node, f"{key} is empty")
        if key in ("file", "bytes"):
            field = filler.DESCRIPTOR.fields_by_name["file" if key == "file" else "data"]
            self.read_field(node, key, field, filler, (*path, field.name))
        elif key == "values" and isinstance(node, Embedded) and isinstance(node.value, np.ndarray):
            filler.tag, filler.file.path = "file", f"array {len(self.held)}.npy"
            self.held[filler.file.path] = regrouped(node.value, operand.shape.dim or node.value.shape)
        else:
            leaves = self.read_nesting(node, operand) if key == "values" else placed(Items(self.listed(node)), node.at)
            self.nodes[*path, "arg"] = leaves
            if key == "values" and any(isinstance(leaf, Embedded) for leaf in leaves):
                self.read_binary_strings(leaves, operand)
            else:
                filler.arg.extend([self.filler_argument(leaf, key) for leaf in leaves])

    def read_nesting(self, node: Tree, operand: Any) -> Items:
        shape, leaves = self.flattened(node)
        stated = list(operand.shape.dim)
        if not operand.HasField("shape"):
            operand.shape.SetInParent()
            operand.shape.dim.extend(shape)
        elif is_transposed(shape, stated):
            raise self.error(node, f"the values are nested as {shape}, and the shape is {stated}")
        return leaves

    def filler_argument(self, leaf: Tree, key: str) -> str:
        if is_null(leaf):
            raise self.error(leaf, f"{key} has an empty entry; quote it if it is text")
        return self.text(leaf, f"an entry of {key}")

    def read_binary_strings(self, leaves: Items, operand: Any) -> None:
        """A filler's arguments are text, and these need not be."""
        field = operand.filler.DESCRIPTOR.fields_by_name["data"]
        strings = np.array([self.value(leaf, "an entry of values", field) for leaf in leaves], object)
        if operand.HasField("type") and operand.type != messages.Operand(type="STRING").type:
            raise self.error(leaves, "bytes are values of a string tensor only")
        operand.type, operand.filler.tag, operand.filler.data = "STRING", "bytes", bytes(pack(strings, STRING))

    def read_operation(self, node: Tree, graph: Any, graph_path: FieldPath, index: int) -> None:
        operation, path = graph.operation.add(), (*graph_path, "operation", index)
        keys = keys_of(operation.DESCRIPTOR, "options")
        found = self.by_key(node, keys, f"operation {index}")
        self.nodes[path] = found.get("type", node)
        inputs, outputs = found.pop("inputs", None), found.pop("outputs", None)
        self.read_fields(found, keys, operation, path)
        try:
            chef = chef_named(operation)
            table = table_of(operation, chef)
        except ChefError as error:
            raise self.error(self.nodes[path], f"operation {index}: {error}") from None
        what = f"operation {index} ({chef.name})"
        if "options" in found:
            self.read_options(found["options"], what, chef, table, operation, path)
            chef = chef_named(operation)  # a custom op's options may make it another
        results = self.nodes[*path, "output"] = self.by_position(outputs, [*map(Role.parse, chef.results)], what, node)
        operation.output.extend(["" if is_null(result) else self.text(result, "an output") for result in results])
        self.handles.update(operation.output)
        stem = next((name for name in operation.output if 0 < len(name) <= _LONGEST_STEM), f"operation{index}")
        operands = self.nodes[*path, "input"] = self.by_position(inputs, chef.roles, what, node)
        for position, operand in enumerate(operands):
            if isinstance(operand, Scalar) and not (operand.plain and _is_constant(operand, self.handles)):
                operation.input.append("" if is_null(operand) else self.text(operand, "an input"))
                continue
            role = chef.role(position)
            operation.input.append(f"{stem}.{role.name}{position if role.variadic else ''}")
            self.read_constant(operand, operation.input[-1], graph, graph_path)

    def by_position(self, node: Tree | None, roles: Sequence[Role], what: str, operation: Tree) -> Items:
        if node is None or is_null(node):
            return placed(Items(), operation.at)
        if not isinstance(node, Entries):
            return placed(Items(self.listed(node)), node.at)
        found = self.by_key(node, Keys(dict.fromkeys(role.name for role in roles)), what, "role")
        ordered = placed(Items(), node.at)
        for role in roles:
            if found:
                value = found.pop(role.name, scalar("", node.at, plain=True))
                ordered += self.listed(value) if role.variadic else [value]
        return ordered

    def read_constant(self, node: Tree, handle: str, graph: Any, graph_path: FieldPath) -> None:
        path = (*graph_path, "operand", len(graph.operand))
        operand, self.nodes[path] = graph.operand.add(name=handle, type_from_use=True), node
        if isinstance(node, Entries):
            self.read_operand(node, f"operand {quoted(handle)}", operand, path)
        else:
            self.read_filler(node, "values", operand, (*path, "filler"))

    def read_options(
        self, node: Tree, what: str, chef: OpChef, table: str | None, operation: Any, path: FieldPath
    ) -> None:
        if is_null(node):
            operation.no_options = True
        elif table and (holder := options_field(chef.name, table)):
            self.nodes[*path, holder.name] = node
            found = self.by_key(node, option_keys(table), what, "option")
            (options := getattr(operation, holder.name)).SetInParent()
            for name in [name for name, value in found.items() if isinstance(value, Entries)]:
                if twin := json_field(option_keys(table).fields[name]):
                    setattr(options, twin.name, json.dumps(self.json_value(found.pop(name))))
            self.read_fields(found, option_keys(table), options, (*path, holder.name))
        elif chef.code == "CUSTOM" or chef.recipe_only:
            if operation.HasField("custom_options"):
                raise self.error(node, f"{what} has both options and custom_options; give one")
            self.nodes[*path, "json_options"] = node
            self.nodes |= {(*path, "json_options", key): key for key in self.mapping(node, "options")}
            operation.json_options = json.dumps(self.json_value(node))
        elif key := next(iter(self.mapping(node, "options")), None):
            raise self.error(key, f"{what} has no option {quoted(key)}, nor any other")

    def json_value(self, node: Tree) -> Any:
        if isinstance(node, Entries):
            return {self.text(key, "a key"): self.json_value(value) for key, value in node.items()}
        if isinstance(node, Items):
            return [self.json_value(item) for item in node]
        if isinstance(node, Embedded):
            if isinstance(node.value, bytes) or node.value.dtype.kind == "c":
                raise self.error(node, f"options cannot hold {described(node)}; custom_options takes a whole payload")
            return node.value.tolist()
        text = self.text(node, "an option")
        if not node.plain:
            return text
        if is_null(node) or text.lower() in ("true", "false"):
            return None if is_null(node) else text.lower() == "true"
        if number := re.fullmatch(_JSON_NUMBER, text):
            return float(text) if number[1] else int(text)
        return literals.real(text) if text.lower().lstrip("+-") in (".inf", ".nan") else text


def _is_constant(word: str, handles: set[str]) -> bool:
    if word.lower() not in ("true", "false"):
        return literals.is_number(word)
    return word not in handles
