import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import chef
from chef.model.graph import Subgraph
from chef.model.packing import pack
from chef.model.types import TensorType
from chef.recipe.suites import suite_folder
from chef.testing.fixtures import make_fixture
from chef.testing.naming import identifier
from tests.oracle import litert, tensor
from tests.testing.common import ACCUMULATOR, chain, cli, conv, int8, write

pytestmark = [
    pytest.mark.skipif(not (shutil.which("cc") and shutil.which("c++")), reason="needs a C and a C++ compiler"),
    pytest.mark.filterwarnings("ignore::chef.ChefWarning"),
]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
LANGUAGES = [["cc", "-std=c99"], ["c++", "-std=c++11", "-x", "c++"]]


def run_c(source, *flags):
    subprocess.run([*LANGUAGES[0], *STRICT, *flags, source, "-o", "program"], check=True)
    return subprocess.run(["./program"], check=True, capture_output=True).stdout


def program(fixtures, statements=()):
    for number, fixture in enumerate(fixtures):
        fixture.save(str(number), "c")
    lines = [f'#include "{number}/{identifier(fixture.name)}.h"' for number, fixture in enumerate(fixtures)]
    Path("main.c").write_text("\n".join([*lines, "#include <stdio.h>", "int main(void) {", *statements, "}\n"]))
    return "main.c"


def require_no_warning(source):
    for compiler in LANGUAGES:
        subprocess.run([*compiler, *STRICT, "-fsyntax-only", source], check=True)


@pytest.mark.parametrize(
    ("weights", "options"),
    [
        ("int8", {"padding": "SAME", "stride_h": 2, "dilation_w_factor": 2, "fused_activation_function": "RELU6"}),
        ("int4", {"padding": "VALID", "stride_w": 2}),
    ],
)
def test_a_convolution_in_c_gets_the_expected_bytes_from_the_header_alone(weights, options):
    cli("fixture", write("conv.yaml", conv(weights, **options)), "--format", "c", "-o", "out")
    fixture = chef.fixture("conv.yaml")
    [expected] = litert(fixture.model, fixture.inputs)
    assert len(np.unique(expected)) > 15
    assert run_c(Path(__file__).with_name("convolve.c"), "-Iout/conv", f"-D{weights.upper()}") == expected.tobytes()


def test_the_header_of_every_op_compiles_without_warnings():
    fixtures = [
        chef.fixture(case) for path in sorted(suite_folder("ops").glob("*.yaml")) for case in chef.cases(path)[:1]
    ]
    require_no_warning(program([*fixtures, chef.fixture(ACCUMULATOR, samples=2, intermediates=True)]))


def extremes(kind):
    if kind == "STRING":
        return np.array([b"*/", b"\0\xff"], object)
    if kind.is_integer:
        return np.array([*kind.range, 1], kind.dtype)
    if kind.dtype.kind in "fc" and kind.bits >= 32:
        limits = np.finfo(kind.dtype)
        return np.array([limits.min, limits.smallest_subnormal, -0.0, 0.1, np.inf, -np.inf, np.nan], kind.dtype)
    return np.array([0, 1, -1.5], kind.dtype)


def test_every_type_keeps_its_bits():
    kinds = [kind for kind in TensorType if not kind.is_opaque]
    fixtures = []
    for kind in kinds:
        x = tensor(kind, extremes(kind).shape)
        model = chef.Model([Subgraph([x], [], [x], [x])])
        fixtures.append(make_fixture(f"of {kind}", model, [[extremes(kind)]]))
    arrays = [f"of_{kind}_output_0" for kind in kinds] + ["of_int8_model"]
    source = program(fixtures, [f"fwrite({name}, 1, sizeof {name}, stdout);" for name in arrays])
    require_no_warning(source)
    expected = [bytes(pack(extremes(kind), kind)) for kind in kinds] + [bytes(fixtures[kinds.index("INT8")].model)]
    assert run_c(source) == b"".join(expected)


def test_names_never_become_code():
    recipe = chain("Neg", shape=[0])
    recipe["operands"]["x"]["name"] = '*/ #error "x" \\\n'
    fixture = chef.fixture(write('1 * #error "é".yaml', recipe))
    require_no_warning(program([fixture]))
    assert "#error" not in Path("0/case_1_error.h").read_text()


def test_headers_that_would_share_their_names_are_refused():
    paths = [write(name, chain("Neg")) for name in ("a-b.yaml", "a_b.yaml")]
    assert "clashes" in cli("fixture", *paths, "--format", "c", "-o", "out").stderr


def test_a_header_warns_where_fixed_point_kernels_give_other_bytes():
    # A quarter of 1 rounds to 0 at once, and to 1 by way of a half.
    recipe = {
        "operands": {"x": int8(1, shape=[2, 1]), "w": int8(1, values=[[1]]), "y": int8(4)},
        "operations": [{"type": "FullyConnected", "inputs": ["x", "w", None], "output": "y"}],
        "test": {"inputs": {"x": {"values": [[1], [8]]}}},
    }
    assert "TFLM rounds" in cli("fixture", write("fc.yaml", recipe), "--format", "c", "-o", "out").stderr
    assert not cli("fixture", "fc.yaml", "--format", "c", "--arithmetic", "tflm", "-o", "out").stderr
    assert "fc_output_0[2] = {1, 2};" in Path("out/fc/fc.h").read_text()


def test_an_lstm_has_the_multiplier_and_shift_of_each_gate():
    fixture = chef.fixture(suite_folder("ops") / "UnidirectionalSequenceLSTM.yaml", {"precision": "int8"})
    fixture.save(".", "c")
    text = Path(f"{identifier(fixture.name)}.h").read_text()
    macros = dict(re.findall(r"#define \w+?_INT8_(\w+) \(?([-+.\de]+)", text))
    for gate in "INPUT", "FORGET", "CELL", "OUTPUT":
        for source, operand in ("INPUT", "INPUT"), ("RECURRENT", "OUTPUT_STATE"):
            multiplier, shift = (int(macros[f"{gate}_GATE_{source}_{part}"]) for part in ("MULTIPLIER", "SHIFT"))
            # A gate's sum has twelve bits of fraction.
            real = float(macros[f"{operand}_SCALE"]) * float(macros[f"{source}_TO_{gate}_WEIGHTS_SCALE"]) * 2**12
            assert multiplier * 2.0 ** (shift - 31) == pytest.approx(real, rel=1e-6)
