"""Writes docs/specification.md from the ops and the arithmetics: python -m tools.specification"""

import re
from collections.abc import Iterator
from pathlib import Path

from chef import op_reference, specification
from chef.ops.base import OpChef
from chef.ops.registry import all_chefs

PAGE = Path(__file__).parents[1] / "docs" / "specification.md"
MARK = "<!-- python -m tools.specification writes all below -->\n"


def page() -> str:
    """The page as it should be. Its introduction is written by hand."""
    blocks = [*_arithmetics(), "## Ops", *(block for chef in all_chefs() if chef.has_kernel for block in _op(chef))]
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n" + "\n\n".join(blocks) + "\n"


def _arithmetics() -> Iterator[str]:
    yield from ("## Arithmetics", "All have these steps, unless they or an op's entry say otherwise:")
    yield _verbatim(specification.shared_rounding())
    for label, arithmetic in specification.arithmetics().items():
        yield from (f"### {_label(label)}", *map(_escaped, specification.introduction(arithmetic)))
        if texts := specification.shared_rounding(arithmetic):
            yield _verbatim(texts)


def _op(chef: OpChef) -> Iterator[str]:
    yield f"### {chef.stock_name}"
    yield f"`{op_reference.signature(chef)}`. {_escaped(specification.summary(chef))}"
    yield _verbatim(specification.formula(chef))
    items = [f"- Quirk: {_escaped(quirk)}" for quirk in specification.quirks(chef)]
    for label, texts in specification.departures(chef).items():
        lines = [*map(_escaped, texts)]
        items += [f"- {_label(label)}: {lines[0]}"] if len(lines) == 1 else [f"- {_label(label)}:"]
        items += [f"  - {line}" for line in lines if len(lines) > 1]
    if items:
        yield "\n".join(items)


def _label(label: str) -> str:
    return re.sub(r"^[\w-]+", r"`\g<0>`", label)


def _verbatim(paragraphs: list[str]) -> str:
    return "```text\n" + "\n\n".join(paragraphs) + "\n```"


def _escaped(text: str) -> str:
    """What Markdown would take for emphasis, a tag or a link, outside code spans."""
    marks = r"`[^`]*`|(?<! )\*|\*(?! )|<(?=[A-Za-z/])|\](?=[(\[])"
    return re.sub(marks, lambda mark: mark[0] if mark[0][0] == "`" else "\\" + mark[0], text)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
