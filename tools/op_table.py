"""Writes the table of docs/ops.md from the registry: python -m tools.op_table"""

from pathlib import Path

from chef import op_reference
from chef.ops.registry import all_chefs

PAGE = Path(__file__).parents[1] / "docs" / "ops.md"
HEADER = "| Op | Operands and results | Options | Types of the first data operand |\n|---|---|---|---|\n"


def page() -> str:
    """The page as it should be: its introduction is written by hand, and all below the table's header is made here."""
    rows = []
    for chef in (chef for chef in all_chefs() if chef.has_rules):
        options = ", ".join(f"`{name}`={default}" for name, default, _ in op_reference.options(chef))
        name = f"{chef.name} {op_reference.status(chef)}".strip()
        rows.append(f"| {name} | `{op_reference.signature(chef)}` | {options} | {op_reference.types(chef)} |\n")
    carried = ", ".join(chef.name for chef in all_chefs() if not chef.has_rules)
    introduction = PAGE.read_text("utf-8").partition(HEADER)[0]
    ending = f"\nThese build and recover, and have no kernel: {carried}.\n"
    ending += f"\nThese Flex ops run as ops of the table: {op_reference.alias_names()}.\n"
    return introduction + HEADER + "".join(rows) + ending


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
