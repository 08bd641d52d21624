"""Ops whose operands must shrink together come down to their smallest form."""

from random import Random

import pytest

from chef.fuzzing.generating import single
from chef.fuzzing.generating.assembly import Assembly
from chef.fuzzing.reducing.reducer import reduce_specimen
from tests.drawn import menu


@pytest.mark.parametrize(
    ("op", "rank", "size"),
    [
        ("BasicLSTM", 2, 8),
        ("SVDF", 2, 1),
        ("StablehloGather", 1, 1),
        ("StablehloScatter", 1, 1),
        ("StablehloPad", 1, 1),
        ("StablehloReduceWindow", 1, 1),
    ],
)
@pytest.mark.parametrize("seed", [0, 1])
def test_the_smallest_form(op, rank, size, seed):
    forms, rng = menu((op,), ("float32",)), Random(seed)
    (form,) = forms.forms
    case = single.drawn(lambda: Assembly(rng, forms), form, rng).finish(op)

    def operands(specimen):
        return [t for o in specimen.model.operators() if o.code == form.chef.code for t in o.inputs if t]

    left = operands(reduce_specimen(case, lambda smaller: bool(operands(smaller))))
    assert (max(t.rank for t in left), max(t.size for t in left)) == (rank, size)
