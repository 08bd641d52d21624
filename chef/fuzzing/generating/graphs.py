"""A case of many ops."""

from chef.fuzzing.generating.growth import Growth
from chef.fuzzing.generating.motifs import add_motif
from chef.fuzzing.generating.patterns import add_pattern
from chef.ops.drawing import NoFit

_PATTERN_SHARE = 0.5
_MOTIF_SHARE = 0.3
_EXPOSED_SHARE = 0.08
_SETBACKS = 40


def grow(growth: Growth, has_patterns: bool) -> None:
    """Until it has all its operators. `has_patterns` adds those that optimizers match. Raises NoFit if it is stuck."""
    assembly, rng, setbacks = growth.assembly, growth.rng, 0
    while room := growth.room:
        anchor = growth.anchor() if setbacks % 4 < 3 else None
        if has_patterns and rng.random() < _PATTERN_SHARE:
            add_pattern(growth, anchor)
        elif anchor and room > 1 and rng.random() < _MOTIF_SHARE:
            add_motif(growth, anchor)
        if growth.room == room:
            growth.add_any(anchor)
        setbacks = setbacks + 1 if growth.room == room else 0
        assembly.takes_dull = setbacks > _SETBACKS // 2
        if setbacks > _SETBACKS:
            raise NoFit("no op fits the graph")
    # Few, since an output keeps its memory to itself, and so hides the faults of reuse.
    results = [tensor for operator in assembly.graph.operators for tensor in operator.outputs if tensor]
    results = [tensor for tensor in results if tensor in assembly.readable]
    assembly.exposed += [tensor for tensor in results if rng.random() < _EXPOSED_SHARE]
