"""The forms in which a model can be shown."""

from chef.file_kinds import Kind
from chef.inspection.show.drawing import as_dot, as_mermaid, as_svg
from chef.inspection.show.summary import as_json, summarize
from chef.inspection.show.table import as_table
from chef.model import Model
from chef.model.collector import paused_collector

FORMATS = {"table": as_table, "json": as_json, "mermaid": as_mermaid, "dot": as_dot, "svg": as_svg}
# How each of them starts.
RENDERED = Kind(
    "a listing or a drawing",
    rb'graph 0 "|0 operators, |flowchart TD\n|digraph model \{'
    rb'|\{"description": "(?:[^"\\]|\\.)*", "graphs": \[(?:\], "signatures"|\{"name": )|<\?xml.{,300}<svg ',
    (".mmd", ".dot", ".gv", ".svg"),
)


def render(model: Model, form: str) -> str:
    with paused_collector():
        return FORMATS[form](summarize(model))
