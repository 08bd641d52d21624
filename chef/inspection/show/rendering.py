"""The forms in which a model or a container can be shown."""

from pathlib import Path

from chef.file_kinds import Kind
from chef.formats.containers.members import Member
from chef.inspection.show.drawing import as_dot, as_mermaid, as_svg
from chef.inspection.show.listing import as_listing, summarize_container
from chef.inspection.show.summary import as_json, summarize
from chef.inspection.show.table import as_table
from chef.model import Model
from chef.model.collector import paused_collector

_WITHOUT_WIDTH = {"json": as_json, "mermaid": as_mermaid, "dot": as_dot, "svg": as_svg}
# How each of them starts.
RENDERED = Kind(
    "a listing or a drawing",
    rb'graph 0 "|0 operators, |flowchart TD\n|digraph model \{|container "|\{"container": "[^"]*", "metadata": '
    rb'|\{"description": "(?:[^"\\]|\\.)*", "graphs": \[(?:\], "signatures"|\{"name": )|<\?xml.{,300}<svg ',
    (".mmd", ".dot", ".gv", ".svg"),
)


def render(model: Model, form: str, width: int | None = None) -> str:
    with paused_collector():
        summary = summarize(model)
        return as_table(summary, width) if form == "table" else _WITHOUT_WIDTH[form](summary)


def render_container(path: Path, members: list[Member], form: str, width: int | None = None) -> str:
    """As a table or as JSON."""
    summary = summarize_container(path, members)
    return as_listing(summary, width) if form == "table" else as_json(summary)
