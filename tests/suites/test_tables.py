"""Maps each row of the two tables of required cases, kept beside the checkout, to a case that the other tests hold."""

import csv

import pytest

from tests.suites.fusion_matrix import ON_THE_GPU, POINTS, case_id
from tests.suites.layers import LAYERS, SINGLES
from tests.suites.shipped import FUSION, ROOT, WORKLOADS, cases

NOTES = ROOT.parent / "shared" / "notes"
pytestmark = pytest.mark.skipif(not NOTES.is_dir(), reason="the tables are not in the repository")

IN_EACH_TYPE = {
    "Activation": "elementwise-ReLU6",
    "Addition": "elementwise-Add",
    "Subtraction": "elementwise-Sub",
    "Multiplication": "elementwise-Mul",
    "Division": "elementwise-Div",
    "Prelu": "elementwise-PRelu",
    **{name: f"elementwise-{name}" for name in ("Rsqrt", "Softmax", "LogSoftmax")},
    "BatchNormalization": "image-BatchNorm",
    "Convolution2d": "image-Conv2D",
    "DirectConvolution2d": "image-DirectConv2D",
    "DepthwiseConvolution": "image-DepthwiseConv2D",
    "Normalization": "image-LocalResponseNormalization",
    "L2Normalization": "image-L2Normalize",
    "Pooling2d": "image-AveragePool2D",
    "Resize": "image-ResizeBilinear",
    "SpaceToDepth": "image-SpaceToDepth",
    **{name: f"shaping-{name}" for name in ("FullyConnected", "Reshape", "Mean")},
    **{f"ConcatDim{axis}": f"shaping-Concatenation{axis}" for axis in (0, 1, 3)},
    "Stack": "shaping-Pack",
    "Splitter": "split-uneven",
    "SplitterConcat": "split-swapped",
    "SingleOutputMultipleInputs": "split-shared",
    "LSTM": "lstm",
    "QLstm": "lstm",
    "QuantizedLstm": "basic-lstm",
}
IN_ONE_TYPE = {
    ("ConvertFp16ToFp32", "float16"): "cast-float16-to-float32",
    ("ConvertFp32ToFp16", "float32"): "cast-float32-to-float16",
    ("Convolution2dFastMathEnabled", "float32"): "fast-math",
    ("Convolution2dClCompiledContext", "uint8"): "mixed-signs",
    ("SpaceToDepth", "int16"): "space-to-depth-int16",
}


def rows(name):
    with (NOTES / name).open(newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def test_fusion_rows():
    table = rows("fusion-cases.tsv")
    assert len(table) == 42
    for *point, device in table:
        assert tuple(point) in {"cpu": POINTS, "gpu": ON_THE_GPU}[device]
        assert {case_id(point, "plain"), case_id(point, "exposed")} <= cases(FUSION).keys()


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
def test_workload_rows():
    ids = set()
    for name, kind, layout in rows("workload-cases.tsv"):
        if chosen := IN_ONE_TYPE.get((name, kind)):
            assert chosen in SINGLES
        else:
            layer = IN_EACH_TYPE[name]
            assert layer in LAYERS
            chosen = f"{layer}-{kind}"
            if layer.startswith("image-") or layout != "-":
                chosen += "-NCHW" if layout == "NCHW" else "-NHWC"
        assert cases(WORKLOADS)[chosen].build().subgraphs[0].inputs[0].type == kind.upper()
        ids.add(chosen)
    assert len(ids) == 83
