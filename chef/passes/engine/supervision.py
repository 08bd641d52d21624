"""Lets a caller of the engine follow its rewrites, and forbid some."""

from collections.abc import Hashable

from chef.model import Operator
from chef.passes.engine.editor import GraphEditor


class Supervisor:
    """This one allows everything. A rewrite goes by the name of its pass and its site."""

    def site(self, graph: GraphEditor, node: Operator | None) -> Hashable:
        """What stands for the node, as it is before a rewrite. Without a node, for the start of a sweep."""
        return None

    def objection(self, name: str, site: Hashable) -> str:
        """Why the pass must not be offered the site, if so."""
        return ""

    def objection_to_inexact(self, graph: GraphEditor, node: Operator) -> str:
        """Why the node's results must keep every bit, if so."""
        return ""

    def record(self, name: str, site: Hashable) -> None:
        """A rewrite was made."""
