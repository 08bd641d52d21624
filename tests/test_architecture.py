"""What import-linter's floors do not say: no circles within a floor, and what is public."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import chef
from chef.analysis.rules import bind
from chef.arithmetics.registry import ARITHMETICS
from chef.model import Operator

ROOT = Path(__file__).parents[1]
PUBLIC = {
    *("build", "cases", "diff", "extract", "fixture", "load", "optimize", "recover", "reduce", "register", "run"),
    *("Backend", "Case", "Fixture", "Model", "NodeTransform", "OpChef", "Recipe", "Runtime", "TensorType"),
    *("random_cases", "Change", "Domain", "Draw", "Instance", "Operand"),
    *("ChefError", "ChefWarning", "Invalid", "Unsupported"),
}


def test_the_public_names():
    assert sorted(chef.__all__) == dir(chef) == sorted(PUBLIC)
    assert [getattr(chef, name).__name__ for name in chef.__all__] == chef.__all__
    section = (ROOT / "docs/reference.md").read_text("utf-8").split("## Python")[1]
    assert set(re.findall(r"`(\w+)[(`]", section)) >= PUBLIC


def test_the_stable_members_of_an_op_exist():
    section = (ROOT / "docs/runtime.md").read_text("utf-8").split("## A custom op")[1]
    names = re.findall(r"`(op\.)?(\w+)", " ".join(re.findall(r"(?m)^\| (`.*?) \|", section)))
    node = bind(Operator("ABS", [], []))
    assert {name for of_node, name in names if not of_node} == {
        *("name", "operands", "results", "accepts", "side_effects", "types", "shapes", "check", "prepare")
    }
    assert all(hasattr(node if of_node else node.chef, name) for of_node, name in names)


def test_no_module_imports_itself_by_way_of_others():
    """Imports inside functions, and those for annotations, count too."""
    paths = {".".join(p.relative_to(ROOT).with_suffix("").parts): p for p in (ROOT / "chef").rglob("*.py")}
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    imports = {
        name: {
            whole if (whole := f"{node.module}.{alias.name}") in paths else node.module
            for node in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        for name, path in paths.items()
    }
    order = list(TopologicalSorter(imports).static_order())  # raises CycleError, which names the circle
    assert order.index("chef.errors") < order.index("chef.api")


def test_the_map_has_every_folder():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    folders = {path.parent.name for path in (ROOT / "chef").glob("*/**/__init__.py")}
    assert {name for name in folders if f"{name}/" not in page} == set()


def test_no_op_knows_an_arithmetic_by_name():
    paths = [path for folder in ("ops", "fast", "numerics") for path in (ROOT / "chef" / folder).rglob("*.py")]
    constants = {
        (path.name, node.value)
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and node.value in ARITHMETICS
    }
    assert constants == {("base.py", "litert")}  # the default of a node without a runtime
