import warnings
from collections import Counter
from itertools import islice, product

import numpy as np
import pytest

import chef
from chef.analysis.overwrites import overwrites
from chef.analysis.rules import bind
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.fuzzing.generating.plans import Plan
from chef.numerics.comparison import BY_ARITHMETIC
from chef.ops.drawing import NoFit
from chef.recipe.selection.profile import read_profile
from chef.testing.checks.evidence import trials_for
from tests.oracle import litert


def specimens(count, operators=1, ops=(), precisions=(), seed=0):
    return list(islice(Generator(Menu(ops, precisions), seed).specimens(range(operators, operators + 1)), count))


def test_a_seed_gives_the_same_cases_and_another_seed_others():
    first, again, other = ([str(c.recipe) for c in chef.random_cases(12, seed, operators=(1, 4))] for seed in (5, 5, 6))
    assert first == again
    assert not set(first) & set(other)


def test_every_op_comes_up_early():
    plans = islice(Generator(Menu()).plans(range(1, 2)), 500)
    assert {plan.op for plan in plans} == {form.name[0] for form in Menu().forms}


@pytest.mark.parametrize("operators, count", [(1, 400), (8, 60)])
def test_nearly_all_cases_are_lively(operators, count):
    with warnings.catch_warnings(action="ignore"):
        weak = [s.name for s in specimens(count, operators) if trials_for(s.fixture(), BY_ARITHMETIC).own_weakness]
    assert len(weak) <= 0.03 * count, weak


def test_graphs_have_their_size_and_the_shapes_that_trip_backends():
    seen = Counter()
    for specimen in specimens(250, 10, precisions=["float32"]):
        graph = specimen.model.subgraphs[0]
        assert len(graph.operators) == 10
        reads = Counter(tensor for operator in graph.operators for tensor in set(operator.inputs) if tensor)
        seen["fan-out"] += any(times > 1 and not tensor.is_constant for tensor, times in reads.items())
        seen["shared constant"] += any(times > 1 and tensor.is_constant for tensor, times in reads.items())
        seen["inner output"] += any(tensor in reads for tensor in graph.outputs)
        seen["overwrite"] += bool(overwrites(graph))
    assert seen["overwrite"]
    assert min(seen["fan-out"], seen["shared constant"], seen["inner output"]) > 25, seen


def test_scales_are_calibrated_off_centre_powers_of_two_and_saturating():
    seen = Counter()
    for specimen in specimens(200, ops=["Add"], precisions=["int8"]):
        (result,), (values,) = specimen.model.subgraphs[0].outputs, specimen.fixture().outputs.values()
        at_ends = np.isin(values, (-128, 127)).mean()
        seen["power of two"] += np.log2(result.scale) % 1 == 0
        seen["off centre"] += abs(result.zero_point) > 30
        seen["saturating"] += at_ends > 0.15
        seen["calibrated"] += np.ptp(values.astype(int)) > 230 and at_ends < 0.1
    assert min(seen.values()) > 10, seen


def test_sizes_lean_to_the_edges():
    sizes = Counter(size for s in specimens(400, ops=["Abs"]) for size in s.model.subgraphs[0].inputs[0].shape)
    assert {1, 7, 8, 9, 15, 16, 17, 33, 257} <= set(sizes)
    assert sizes[16] + sizes[17] > 3 * (sizes[20] + sizes[21])


def test_a_profile_bounds_ops_options_ranks_and_sizes(tmp_path):
    (path := tmp_path / "npu.yaml").write_text(
        "ops:\n  Conv2D: {precision: [int8, int16], options: {stride_h: [2, 5], padding: SAME}}\n"
        "  Add: {precision: int8}\n  Reshape:\nmax_rank: 4\nmax_size: 12\n"
    )
    models = [case.build() for case in chef.random_cases(60, operators="1-4", profile=path)]
    assert all(map(read_profile(path).covers, models))
    operators = [operator for model in models for operator in model.operators()]
    assert {operator.code for operator in operators} == {"CONV_2D", "ADD", "RESHAPE"}
    assert {op.options["stride_h"] for op in operators if op.code == "CONV_2D"} == {2, 5}
    assert max(size for model in models for tensor in model.tensors() for size in tensor.shape) == 12


def test_bounds_that_nothing_meets_are_an_error(tmp_path):
    (path := tmp_path / "npu.yaml").write_text("ops: {Conv2D: }\nmax_rank: 3\n")
    with pytest.raises(chef.ChefError, match="no valid case can be drawn"):
        next(chef.random_cases(1, profile=path))


class Roll(chef.OpChef):
    def prepare(self, op):
        return lambda x: np.roll(x, op.options["shift"], -1)

    def draw(self, draw):
        shape = draw.input_shape(1, 2)
        return chef.Instance(
            [chef.Operand((*shape[:-1], shape[-1] + (draw.flowing is None)))], {"shift": draw.integer(1, 3)}
        )


def test_a_users_op_joins_graphs():
    chef.register(Roll)
    models = [case.build() for case in chef.random_cases(10, ops=["Roll", "Add"], precisions="float32", operators=5)]
    assert {op.custom_code or op.code for model in models for op in model.operators()} == {"Roll", "ADD"}


def test_a_small_space_is_swept_whole():
    chef.register(Roll)
    generator, seen = Generator(Menu(["Roll"], ["float32"])), set()
    swept = [plan for plan in islice(generator.plans(range(1, 2)), 5 * 96) if plan.sweep is not None]
    for plan in swept:
        (operator,) = generator.specimen(plan).model.operators()
        seen.add((operator.inputs[0].shape, bind(operator).options["shift"]))
    shapes = [(length,) for length in range(2, 6)] + list(product(range(1, 5), range(2, 6)))
    assert seen >= set(product(shapes, (1, 2, 3)))


class Edgy(chef.OpChef):
    """A Floor whose operand has been through a rounding, and lies where the test says."""

    def prepare(self, op):
        return lambda x: x * np.float32(1)

    def draw(self, draw):
        def floor(results):
            draw.operator("Floor", chef.Instance(results))

        return chef.Instance([chef.Operand((3,), values=self.values)], after=floor)


@pytest.mark.parametrize("values, is_drawn", [([0.5, 1.5, 2.5], True), ([0.5, 1.5, 2.0], False)])
def test_no_computed_value_is_on_a_tie(values, is_drawn):
    chef.register(Edgy(values=values))
    generator = Generator(Menu(["Edgy"], ["float32"]))
    if is_drawn:
        assert [*generator.specimen(Plan(0, "Custom/Edgy", "float32", 1)).fixture().outputs["y2"]] == [0, 1, 2]
    else:
        with pytest.raises(NoFit, match="on a tie"):
            generator.specimen(Plan(0, "Custom/Edgy", "float32", 1))


def test_no_table_is_on_a_tie_that_the_c_library_decides():
    """About one in thirty such tables has an entry that glibc's tanhf moves by a step."""
    with warnings.catch_warnings(action="ignore"):
        for specimen in specimens(150, ops=["Gelu"], precisions=["int16"], seed=7):
            fixture = specimen.fixture()
            fixture.check(litert(fixture.model, fixture.inputs))
