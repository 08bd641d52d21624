import json
import re
import shutil
from xml.etree import ElementTree

import pytest

import chef
from chef.formats.flatbuffer import flex
from chef.inspection.show.drawing import as_dot, as_mermaid, as_svg
from chef.inspection.show.summary import as_json, summarize
from chef.inspection.show.table import as_table
from chef.model import Buffer, Model, Operator, Quantization, Subgraph
from tests.inspection.models import chain, loops, named, residual

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz's dot is not installed")

# Each name, and how it reads.
NAMES = {
    'a"]; b -> c [x="\\': 'a"]; b -> c [x="\\',
    "<b>x</b>&amp;#35;": "<b>x</b>&amp;#35;",
    "one\ntwo\x1b[31m\0\udc80": "one\\ntwo\\x1b[31m\\x00\\udc80",
    "`*a* _b_` [l](u) %%{": "`*a* _b_` [l](u) %%{",
    "\\N | é direction TB": "\\N | é direction TB",
}


def with_name(name):
    """As a tensor's, a graph's, an op's, an option's and a signature's."""
    model = loops()
    named(model, "x").name = model.subgraphs[1].name = model.description = name
    payload = flex.encode({"key": name.replace("\udc80", "")})
    model.subgraphs[0].operators.append(Operator("CUSTOM", [], [], custom_code=name, custom_options=payload))
    return chef.load(bytes(model))


def broken():
    model = residual()
    graph = model.subgraphs[0]
    named(model, "w1").shape, named(model, "first").shape = (), (-3, 0)
    named(model, "w2").shape, named(model, "b1").buffer = (4,), Buffer(b"\1")
    named(model, "sum").quant = Quantization((float("nan"),))
    named(model, "pooled").shape_signature = (-1,)
    graph.operators[4].inputs = []
    graph.operators.append(Operator("WHILE", [None], [None], {"body_subgraph_index": 7}, "WhileOptions"))
    graph.operators.append(Operator("BUILTIN_999", [named(model, "y")], [], custom_options=b"\xff"))
    graph.operators.reverse()
    graph.inputs.append(None)
    graph.outputs.append(None)
    model.subgraphs.append(Subgraph())
    return chef.load(bytes(model))


def test_table():
    lines = [re.sub(r"#\d+", "#", " ".join(line.split())) for line in as_table(summarize(residual())).splitlines()]
    # 6*6*4 results of 3*3*2 products each; 72 weights and 4 biases of 4 bytes.
    assert "0 Conv2D v3 #, int8[4,3,3,2], int32[4] # int8[1,6,6,4] 0.25, 0 88 2,592 SAME RELU first" in lines
    assert "3 MaxPool2D v2 # # int8[1,3,3,4] 0.75, 0 VALID stride=2x2 filter=2x2 pooled" in lines
    assert f"5 operators, 11 tensors, {88 + 160 + 144} bytes of weights, {2592 + 5184 + 144:,} multiply-adds" in lines
    assert "2 Conv2D, 1 Add, 1 MaxPool2D, 1 FullyConnected" in lines
    assert 'signature "serve", graph 0: image=# -> scores=#, features=#' in lines


def test_json():
    summary = json.loads(as_json(summarize(residual())))
    (graph,) = summary["graphs"]
    dense = graph["operators"][4]
    assert (dense["type"], dense["weight_bytes"], dense["multiply_adds"]) == ("FullyConnected", 144, 144)
    assert [number and graph["tensors"][number]["name"] for number in dense["inputs"]] == ["pooled", "w3", None]
    assert graph["tensors"][graph["inputs"][0]]["quantization"]["scale"] == [2**-4]
    assert graph["operators"][3]["options"]["filter_width"] == 2


def test_a_shared_buffer_counts_once():
    model = chain([("ADD", 1), ("MUL", 1)])
    named(model, "c1").buffer = named(model, "c0").buffer
    assert summarize(model)["totals"]["weight_bytes"] == 8


def test_drawings_have_the_dataflow_and_the_calls():
    summary = summarize(residual())
    flow = {("input0", "op0"), ("op0", "op1"), ("op0", "op2"), ("op1", "op2"), ("op2", "op3"), ("op3", "op4")}
    flow |= {("op4", "output0"), ("op3", "output1")}
    assert set(re.findall(r"g0_(\w+) -> g0_(\w+)", as_dot(summary))) == flow
    assert set(re.findall(r"g0_(\w+) -->\|.*\| g0_(\w+)", as_mermaid(summary))) == flow
    calls = [("0", "1"), ("0", "2"), ("1", "3"), ("1", "4")]
    assert re.findall(r"g0_op(\d) -> .*lhead=cluster_(\d)", as_dot(summarize(loops()))) == calls
    assert re.findall(r"g0_op(\d) -.-> graph(\d)", as_mermaid(summarize(loops()))) == calls


@pytest.mark.parametrize(("name", "read"), NAMES.items(), ids=range(len(NAMES)))
def test_names_stay_text(name, read):
    model, plain = with_name(name), with_name("plain")
    summary = summarize(model)
    assert json.loads(as_json(summary))["graphs"][1]["name"] == name
    for write in (as_table, as_dot, as_mermaid, None):
        text, usual = (write(summarize(each)) if write else repr(each) for each in (model, plain))
        assert text.count("\n") == usual.count("\n") and text.replace("\n", "").isprintable()
    assert f'graph 1 "{read}"' in as_table(summary)
    title = re.search(r'subgraph graph1\["(.*)"\]', as_mermaid(summary))[1]
    assert not re.search(r"""["<>&`*%(|\\]|direction TB""", title)
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), title) == f"graph 1 {read}"


@needs_dot
@pytest.mark.parametrize(("name", "read"), NAMES.items(), ids=range(len(NAMES)))
def test_names_stay_text_in_svg(name, read):
    picture = ElementTree.fromstring(as_svg(summarize(with_name(name))))
    texts = {element.text for element in picture.iterfind(".//{*}text")}
    assert {f"input {read}", f"graph 1 {read}", f"2 {read}"} <= texts


@pytest.mark.parametrize("write", [as_table, as_json, as_dot, as_mermaid, pytest.param(as_svg, marks=needs_dot)])
def test_invalid_models_are_shown(write):
    assert "BUILTIN_999" in write(summarize(broken()))
    assert write(summarize(Model()))


def test_what_cannot_be_told_is_null_in_strict_json():
    graph = json.loads(as_json(summarize(broken())), parse_constant=pytest.fail)["graphs"][0]
    assert [op["multiply_adds"] for op in graph["operators"] if op["weight_bytes"]] == [None, None]


def test_svg_without_graphviz(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(chef.ChefError, match=r"(?s)SVG needs Graphviz.*--format mermaid"):
        as_svg(summarize(residual()))


def test_a_model_prints_briefly():
    assert repr(chain([("ADD", 1), "NEG"])).splitlines() == [
        "Model: 2 operators, 8 bytes of weights",
        '  graph 0 "main": "x" float32[2] -> "y" float32[2]',
        '    0: ADD("x", "c0") -> "t0" float32[2]',
        '    1: NEG("t0") -> "y" float32[2]',
    ]
    assert repr(chain(["NEG"] * 100)).endswith("... and 80 more operators")
