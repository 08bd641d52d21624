"""What the suite `edges` must cover. CI runs it on the stock runtimes."""

import warnings
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

import chef
from chef.analysis.rules import bind
from chef.arithmetics.registry import arithmetic_named
from chef.model.types import INT8
from chef.ops import registry
from chef.recipe.suites import example_of
from tests.suites.shipped import ROOT, cases

EDGES = ROOT / "recipes" / "edges"
pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")

# The cases that show a difference between the arithmetics litert and tflm.
WITNESSES = [
    "FullyConnected-arithmetics",
    "Logistic-arithmetics-int8",
    "Tanh-arithmetics-near_ties-int8",
    "Rsqrt-arithmetics-int16",
    "Softmax-arithmetics-int16",
    "HardSwish-arithmetics-int8",
    "ELU-arithmetics-int8",
    "ReLU6-arithmetics-int8",
    "ReLU6-arithmetics-int16",
    "Add-arithmetics-first_finer-int16",
    "Sub-arithmetics-first_finer-int16",
    "Add-arithmetics-relu-int32",
    "TransposeConv-arithmetics",
    "UnidirectionalSequenceLSTM-arithmetics-int8",
    "SVDF-arithmetics",
    "SpaceToBatchND-arithmetics-int8",
    "Cast-arithmetics-int32",
    "ArgMax-arithmetics-float32",
    "ArgMin-arithmetics-float32",
    "ReadVariable-arithmetics",
    "SignalFftAutoScale-arithmetics",
]

CUSTOM_CALL_HINTS = ("call_target_name", "has_side_effect", "backend_config", "api_version", "called_computations")
# The options, or their ops, that stay the same throughout.
ONE_VALUE = (
    # The stock kernels refuse or ignore any other value.
    *("BasicLSTM.", "LSTM.kernel_type", "Concatenation.fused", "L2Normalize.fused", "FakeQuant.narrow_range"),
    *("ResizeBilinear.new_", "FullyConnected.quant_spec", "MaxUnpooling2D.fused", "LiteRtMaxUnpooling2D.fused"),
    # Names and hints, which change no value.
    *("StablehloComposite.", "StablehloGather.indices_are", "StablehloScatter.indices_are", "StablehloScatter.unique"),
    *(f"CustomCall{target}." for target in ("Erf", "TopK")),
    *(f"CustomCallResize{way}.{name}" for way in ("Bilinear", "NearestNeighbor") for name in CUSTOM_CALL_HINTS),
    # The cases of HashtableFind have the other types, and the four scales differ from each other.
    *(
        "Hashtable.key_dtype",
        "Hashtable.value_dtype",
        *(f"TFLite_Detection_PostProcess.{axis}_scale" for axis in "xywh"),
    ),
)


def test_each_op_has_cases_whose_unique_ids_start_with_its_type():
    ops = {example_of(op).stem for op in registry.all_chefs() if example_of(op).is_file()}
    ids = [case.id for path in EDGES.glob("*.yaml") for case in chef.cases(path)]
    assert {name.split("-")[0] for name in ids} == ops
    assert len({name.lower() for name in ids}) == len(ids)
    # `-k OP` would select such a case alone, and `--suite ops --suite edges` could not be built into one folder.
    assert not set(ids) & {*ops, *cases(ROOT / "recipes" / "ops")}


def test_each_op_that_tflm_computes_in_its_own_way_has_a_witness():
    micro = arithmetic_named("tflm")
    rounded = {name for method in vars(type(micro)).values() for name in getattr(method, "ops", ())}
    own = {name.removeprefix("Custom/") for name in (*micro.kernels, *rounded)}
    assert own - {name.split("-")[0] for name in WITNESSES} == set()


@pytest.mark.parametrize("name", WITNESSES)
def test_a_witness_shows_its_difference(name):
    micro = chef.fixture(cases(EDGES)[name], arithmetic="tflm")
    with pytest.raises((AssertionError, chef.ChefError), match=r"differ|before anything is assigned"):
        micro.check(chef.run(micro.model, micro.inputs))


@cache
def operators():
    """By op, those of the cases that are named after it."""
    found = defaultdict(list)
    with warnings.catch_warnings(action="ignore"):
        for name, case in cases(EDGES).items():
            own = [op for op in case.build().operators() if example_of(registry.chef_of(op)).stem == name.split("-")[0]]
            assert own, name
            found[registry.chef_of(own[0])] += own
    return found


@pytest.mark.thorough
def test_options_vary_and_zero_points_are_off_centre():
    constant = set()
    for op, own in operators().items():
        options = [bind(operator).options for operator in own]
        names = {name for each in options for name in each}
        constant |= {f"{op.name}.{name}" for name in names if len({str(each.get(name)) for each in options}) == 1}
    values = {name for name in constant if "subgraph" not in name and ".node." not in name}
    assert {name for name in values if not name.startswith(ONE_VALUE)} == set()
    leads = [
        each.inputs[op.lead] for op, own in operators().items() if not op.needs_symmetry for each in own if each.inputs
    ]
    zero_points = np.array([x.zero_point for x in leads if x.type == INT8 and x.scale and not x.is_constant])
    assert np.mean(np.abs(zero_points) > 8) > 0.85
