"""Hypothesis strategies that draw by the ops' own `draw`, as the fuzzer does."""

from functools import cache
from random import Random

from hypothesis import reject
from hypothesis import strategies as st

from chef.fuzzing.generating.assembly import Assembly
from chef.fuzzing.generating.choices import Choices
from chef.fuzzing.generating.forms import Menu
from chef.ops.drawing import NoFit

menu = cache(Menu)


@st.composite
def specimens(draw, op, *precisions):
    """One operator, with `.model` and `.inputs`. Unlike the fuzzer's, its results may be dull or empty."""

    def below(bound):
        # Hypothesis favours the low end of a wide range.
        return draw(st.integers(0, bound - 1)) if bound <= 64 else draw(st.integers(0, 63)) * bound // 64

    forms = menu((op,), precisions)
    form = draw(st.sampled_from(forms.forms))
    for _ in range(5):
        assembly = Assembly(Random(draw(st.integers(0, 9999))), forms)
        assembly.takes_dull = True
        choices = Choices(assembly, form, below=below)
        choices.empty_share, choices.max_size = 1 / 8, 33
        try:
            choices.add()
        except NoFit:
            continue
        return assembly.finish(op)
    return reject()


def inputs_of(specimen):
    return list(specimen.inputs.values())
