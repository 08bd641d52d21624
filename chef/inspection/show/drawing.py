"""A summary as a picture: Mermaid, Graphviz's DOT, or the SVG that Graphviz makes of that."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chef.errors import ChefError, printable, shortened
from chef.inspection.show import captions
from chef.inspection.show.summary import Record

_WIDEST = 40
_LINES = 12
_FILLS = {"end": "#e6e6e6", "weighted": "#cfe2f7", "caller": "#fbe3b8", "plain": "#ffffff"}


class _Box(NamedTuple):
    id: str
    kind: str  # a key of _FILLS
    lines: Sequence[str]


class _Arrow(NamedTuple):
    tail: str
    head: str
    lines: Sequence[str]


class _Panel(NamedTuple):
    """One graph. `calls` lead from its operators to other graphs, by number."""

    title: str
    boxes: list[_Box]
    arrows: list[_Arrow]
    calls: list[tuple[str, int]]


def as_dot(summary: Record) -> str:
    panels = _panels(summary)
    lines = [
        "digraph model {",
        '  graph [fontname="Helvetica", fontsize=11, compound=true, ranksep=0.3, labeljust=l, color="#999999"]',
        '  node [fontname="Helvetica", fontsize=11, shape=box, margin="0.15,0.06", height=0.3]',
        '  edge [fontname="Helvetica", fontsize=9, arrowsize=0.7, color="#555555"]',
    ]
    for number, panel in enumerate(panels):
        body = [
            f'{box.id} [label={_dot_text(box.lines)}, fillcolor="{_FILLS[box.kind]}",'
            f' style="filled{",rounded" * (box.kind == "end")}"]'
            for box in panel.boxes
        ]
        body += [f"{tail} -> {head} [label={_dot_text([f'  {t}' for t in text])}]" for tail, head, text in panel.arrows]
        if len(panels) > 1:
            body = [f"subgraph cluster_{number} {{", f"  label={_dot_text([panel.title])}", *_indented(body), "}"]
        lines += _indented(body)
    for panel in panels:
        for caller, callee in panel.calls:
            frame = f", lhead=cluster_{callee}, minlen=3" if panels[callee] is not panel else ""
            lines.append(f"  {caller} -> {panels[callee].boxes[0].id} [style=dashed{frame}]")
    return "\n".join([*lines, "}\n"])


def as_mermaid(summary: Record) -> str:
    panels = _panels(summary)
    lines = []
    for number, panel in enumerate(panels):
        body = []
        for box in panel.boxes:
            text = _mermaid_text(box.lines)
            body.append(f"{box.id}{f'({text})' if box.kind == 'end' else f'[{text}]'}:::{box.kind}_box")
        body += [f"{tail} -->|{_mermaid_text(text)}| {head}" for tail, head, text in panel.arrows]
        if len(panels) > 1:
            body = [f"subgraph graph{number}[{_mermaid_text([panel.title])}]", *_indented(body), "end"]
        lines += body
    for panel in panels:
        lines += [
            f"{caller} -.-> {caller if panels[callee] is panel else f'graph{callee}'}" for caller, callee in panel.calls
        ]
    lines += [f"classDef {kind}_box fill:{fill},stroke:#555555,color:#000000" for kind, fill in _FILLS.items()]
    return "\n".join(["flowchart TD", *_indented(lines), ""])


def as_svg(summary: Record) -> str:
    try:
        done = subprocess.run(["dot", "-Tsvg"], input=as_dot(summary), capture_output=True, encoding="utf-8")
    except OSError as error:
        raise ChefError(
            f"SVG needs Graphviz's program dot, which cannot be run: {error.strerror}\n"
            "Install Graphviz, or use --format mermaid or --format dot, which need nothing."
        ) from None
    if done.returncode:
        raise ChefError(f"Graphviz could not draw the model: {done.stderr.strip()}")
    return done.stdout


def _panels(summary: Record) -> list[_Panel]:
    graphs = summary["graphs"]
    return [_panel(number, graph, len(graphs)) for number, graph in enumerate(graphs)]


def _panel(number: int, graph: Record, graph_count: int) -> _Panel:
    panel = _Panel(f"graph {number} {graph['name']}", [], [], [])
    tensors = graph["tensors"]
    makers: dict[int | None, str] = {}
    reads: list[tuple[int | None, str, str]] = []  # tensor, reader, role

    def end(side: str, place: int, tensor: int | None) -> str:
        box = _Box(
            f"g{number}_{side}{place}", "end", [f"{side} {'null' if tensor is None else tensors[tensor]['label']}"]
        )
        panel.boxes.append(box)
        return box.id

    for place, tensor in enumerate(graph["inputs"]):
        makers[tensor] = end("input", place, tensor)
    for place, operator in enumerate(graph["operators"]):
        makers |= dict.fromkeys(operator["outputs"], f"g{number}_op{place}")
    makers.pop(None, None)
    for place, operator in enumerate(graph["operators"]):
        box = f"g{number}_op{place}"
        operands = list(zip(operator["inputs"], operator["roles"]))
        held = [(tensors[tensor], role) for tensor, role in operands if tensor is not None and tensor not in makers]
        lines = [f"{place} {captions.operator_title(operator)}", *_wrapped(captions.option_words(operator))]
        lines += [f"{role} {captions.small_values(tensor) or captions.typed(tensor)}" for tensor, role in held]
        kind = "caller" if operator["calls"] else "weighted" if operator["multiply_adds"] else "plain"
        panel.boxes.append(_Box(box, kind, lines))
        computed = [(tensor, role) for tensor, role in operands if tensor in makers]
        roles_differ = len({role for _, role in computed}) > 1
        reads += [(tensor, box, role * roles_differ) for tensor, role in computed]
        panel.calls.extend((box, callee) for callee in dict.fromkeys(operator["calls"]) if 0 <= callee < graph_count)
    reads += [(tensor, end("output", place, tensor), "") for place, tensor in enumerate(graph["outputs"])]
    for tensor, reader, role in reads:
        if tensor in makers:
            text = [
                role,
                captions.typed(tensors[tensor]),
                captions.quantization(tensors[tensor], "scale {:.4g}, zero {}"),
            ]
            panel.arrows.append(_Arrow(makers[tensor], reader, [line for line in text if line]))
    if not panel.boxes:
        panel.boxes.append(_Box(f"g{number}_empty", "end", ["empty"]))
    return panel


def _wrapped(words: Sequence[str]) -> list[str]:
    lines: list[str] = []
    for word in words:
        if lines and len(lines[-1]) + len(word) < _WIDEST:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _fitted(lines: Sequence[str]) -> Iterator[str]:
    yield from (shortened(printable(line), _WIDEST) for line in lines[:_LINES])
    if len(lines) > _LINES:
        yield f"and {len(lines) - _LINES} more"


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _dot_text(lines: Sequence[str]) -> str:
    """Graphviz reads backslash codes and HTML entities in a quoted label."""
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in _fitted(lines))
    return '"' + "\\n".join(escaped) + '"'


def _mermaid_text(lines: Sequence[str]) -> str:
    """Mermaid reads HTML, Markdown and codes of its own in a quoted label, so all but plain characters are codes."""
    special = r"[^\w ,.=/?+\[\]-]|(?<![^\W_])_|_(?![^\W_])|(?<=direction) "  # "direction TB" is a keyword anywhere
    return '"' + "<br>".join(re.sub(special, lambda char: f"#{ord(char[0])};", line) for line in _fitted(lines)) + '"'
