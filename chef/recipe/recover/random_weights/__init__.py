"""Seeded stand-ins for all that a model has learned, for a recipe that gives none of it away.

`stripping` copies only what is known to be structure or a setting. The stand-ins are then chosen from that copy, which
holds no private value, so that they cannot tell of one.
"""

import warnings

import numpy as np

from chef.errors import ChefWarning
from chef.model import Model, Tensor
from chef.model.naming import UniqueNames
from chef.passes.extraction import Cut
from chef.recipe.recover.random_weights.first_guess import Guesses
from chef.recipe.recover.random_weights.stand_ins import Filler, StandIns
from chef.recipe.recover.random_weights.stripping import stripped
from chef.recipe.recover.random_weights.tuning import Tuner

__all__ = ["Filler", "rename_inner_ends", "with_stand_ins"]


def with_stand_ins(model: Model) -> tuple[Model, dict[Tensor, Filler]]:
    """The public part of the model, and a filler for each constant that has lost its values."""
    public, private = stripped(model)
    with warnings.catch_warnings(action="ignore", category=ChefWarning), np.errstate(all="ignore"):
        stand_ins = StandIns(public, private)
        tuner = Tuner(public, stand_ins, Guesses(public, stand_ins))
        for graph in public.entry_graphs().values():
            tuner.walk(graph)
        return public, stand_ins.finish()


def rename_inner_ends(part: Model, cut: Cut, whole: Model) -> None:
    """The inputs and outputs of a cut keep their names only if they are the whole model's too."""
    graph, public = part.subgraphs[0], whole.public_ends()
    names = UniqueNames({tensor.name for tensor in (*cut.inputs, *cut.outputs) if tensor in public}, "_")
    for stem, originals, tensors in (("input", cut.inputs, graph.inputs), ("output", cut.outputs, graph.outputs)):
        for position, (original, tensor) in enumerate(zip(originals, tensors)):
            if tensor and original not in public:
                tensor.name = names.claim(f"{stem}_{position}" if len(tensors) > 1 else stem)
