"""Lets a caller of the engine follow its rewrites, and forbid some."""

from collections.abc import Hashable
from typing import NamedTuple

from chef.model import Operator
from chef.passes.engine.editor import GraphEditor, Journal


class Site(NamedTuple):
    """What stands for a node, as it is before a rewrite. Without a code, for the start of a sweep."""

    graph: int
    code: str = ""
    operands: tuple[Hashable, ...] = ()
    results: tuple[Hashable, ...] = ()


class Supervisor:
    """This one allows everything. A rewrite goes by the name of its pass and its site."""

    def site(self, graph: GraphEditor, node: Operator | None) -> Site:
        return Site(graph.number)

    def objection(self, name: str, site: Site) -> str:
        """Why the pass must not be offered the site, if so."""
        return ""

    def objection_to_inexact(self, graph: GraphEditor, node: Operator) -> str:
        """Why the node's results must keep every bit, if so."""
        return ""

    def kept(self, graph: GraphEditor) -> dict[Operator, tuple[str, str]]:
        """The operators that count as needed though no output depends on them, each with a pass and a reason."""
        return {}

    def record(self, name: str, site: Site, journal: Journal) -> None:
        """A rewrite was made."""
