"""What `--weights random` must not give away."""

import base64
import re
import struct
import tempfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from flatbuffers import flexbuffers
from hypothesis import given, settings
from hypothesis import strategies as st

import chef
from chef.cli.main import main
from chef.formats.flatbuffer import flex
from chef.model import Buffer, Metadata, Model, Operator, Quantization, Subgraph, Tensor
from chef.model.packing import pack
from chef.model.types import FLOAT32, INT8, STRING, UINT8
from chef.ops.registry import chef_of
from tests import oracle
from tests.recipe.random_models import models, networks
from tests.recipe.recipes import tensors, written

pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")

# The settings of the generated models that are tables, by the names of their roles.
TABLES = {"indices", "ids", "segment_ids", "seq_lengths", "condition", "keys", "values", "lookup", "seeds", "weights"}


def everything_written(model):
    """The text of each form of the recipe, and the bytes of each, of the blobs in it and of what it builds."""
    texts, blobs = [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, brief in (("a.yaml", False), ("b.yaml", True), ("c.recipe", False), ("d.pb", False)):
            chef.recover(model, weights="random", brief=brief).save(path := Path(folder, name))
            blobs += [path.read_bytes(), bytes(chef.build(path))]
            texts += [] if name == "d.pb" else [path.read_text("utf-8")]
        assert len(list(Path(folder).iterdir())) == 4
    blobs += (base64.b64decode(text) for text in re.findall(r"!!binary \|?((?:\s+[\w+/=]+$)+)", texts[0], re.M))
    return "\n".join(texts), b"\n".join(blobs)


def assert_hidden(model, numbers, pieces):
    text, data = everything_written(model)
    printed = {f"{abs(float(word)):.5g}" for word in re.findall(r"\d+\.?\d*(?:e[-+]?\d+)?", text)}
    assert not printed & {f"{abs(float(number)):.5g}" for number in numbers}
    assert not [piece for piece in pieces if piece in data]


def with_secrets(model, seed):
    """A copy with other values in all that is private; those numbers; and pieces of their bytes."""
    model, random, numbers, pieces = model.copy(), np.random.default_rng(seed), [], []

    def word():
        pieces.append(b"secret%d" % random.integers(10**6))
        return pieces[-1]

    def reals(size):
        """With five digits, where chef's own figures have at most three."""
        values = np.float32((random.integers(1000, 9999, size) * 10 + 7) / 1e6)
        numbers.extend(values)
        pieces.extend(value.tobytes() for value in values)
        return values

    steering = {
        tensor
        for operator in model.operators()
        for position, tensor in enumerate(operator.inputs)
        if (role := chef_of(operator).role(position)).kind == "setting" and role.name not in TABLES
    }
    signed = {0, *(signature.subgraph for signature in model.signatures)}
    for number, graph in enumerate(model.subgraphs):
        graph.name = word().decode()
        for tensor in graph.tensors:
            kind = tensor.type
            if number not in signed or tensor not in graph.inputs + graph.outputs:
                tensor.name = word().decode()
            if quant := tensor.quant:
                scales = tuple(reals(len(quant.scale)).tolist()) if len(quant.scale) > 1 else quant.scale
                tensor.quant = quant._replace(scale=scales, min=(*reals(2).tolist(),), max=(*reals(2).tolist(),))
            if not tensor.buffer or tensor in steering or min(tensor.shape, default=1) < 1 or tensor.size > 4096:
                continue
            if kind == STRING:
                tensor.buffer = Buffer(pack(np.array([word() for _ in range(tensor.size)], object), kind))
            elif kind == FLOAT32:
                tensor.buffer = Buffer(reals(tensor.size).tobytes())
            elif kind.is_integer and kind.bits >= 32 and tensor.size > 1:
                numbers.extend(values := random.integers(10**8, 10**9, tensor.size))
                tensor.buffer = Buffer(pack(values, kind))
                pieces.extend(value.astype("<i4").tobytes() for value in values)
            elif kind.byte_size(tensor.size) >= 8 and tensor.size > 1 and not kind.is_opaque:
                data = random.bytes(kind.byte_size(tensor.size))
                tensor.buffer = Buffer(pack(np.frombuffer(data, np.uint8) % 2, kind) if kind == "BOOL" else data)
                pieces.extend([data[:8], data[-8:]] * (kind != "BOOL"))
    model.description, model.trailer = word().decode(), b"TAIL" + word()
    model.metadata = [Metadata(word().decode(), Buffer(word()))]
    model.metadata_buffers, model.numbered_buffers = [Buffer(word())], [Buffer(word(), 1)]
    model.associated_files = [(word().decode(), word())]
    model.signatures = [signature._replace(deprecated_tag=word().decode()) for signature in model.signatures]
    return model, numbers, pieces


@settings(max_examples=settings().max_examples // 2)
@given(models(payloads=False), st.integers(0, 1000))
def test_no_secret_of_any_model_is_written(model, seed):
    model, numbers, pieces = with_secrets(chef.load(bytes(model)), seed)
    assert_hidden(bytes(model), numbers, pieces)


@settings(max_examples=settings().max_examples // 4)
@given(networks(), st.integers(0, 1000))
def test_no_secret_of_a_network_is_written_and_it_still_runs(network, seed):
    model, numbers, pieces = with_secrets(chef.build(network), seed)
    assert numbers or network["precision"] == "float16-weights"  # whose few digits are looked for as bytes
    assert_hidden(model, numbers, pieces)
    recipe = chef.recover(model, weights="random")
    assert str(recipe) == str(chef.recover(with_secrets(model, seed + 1)[0], weights="random"))
    oracle.assert_matches(chef.build(recipe, check="error"), tolerance=1e-4)


def randomized(folder, text):
    recipe = chef.recover(written(folder, text), weights="random")
    return str(recipe), chef.build(recipe)


def constants(model):
    return [t.values().tolist() for graph in model.subgraphs for t in graph.tensors if t.buffer]


def test_small_constants_are_private(tmp_path):
    recipe = """
        operands: {x: {shape: [1, 2]}, id: {type: int32}}
        operations:
          - {type: FullyConnected, inputs: [x, [[0.61, -0.29], [0.17, 0.83]], [0.41, 0.59]], output: h}
          - {type: FullyConnected, inputs: [h, [[0.77, 1.9]], [-0.67]], output: y}
          - {type: Greater, inputs: [y, 0.81375], output: passes}
          - {type: Gather, inputs: [{type: int32, values: [7351, 1908, 4426]}, id], output: code}
          - {type: Equal, inputs: [id, {type: int32, values: 3917}], output: is_it}
          - {type: Select, inputs: [is_it, code, id], output: chosen}
    """
    others = re.sub(r"\d\d+", lambda match: match[0][::-1], recipe).replace("int23", "int32")
    assert randomized(tmp_path, recipe)[0] == randomized(tmp_path, others)[0]
    assert_hidden(chef.build(written(tmp_path, recipe)), [0.41, 0.59, 0.67, 0.81375, 7351, 1908, 4426, 3917], [])


def test_a_hash_table_has_other_keys_and_values(tmp_path):
    recipe = """
        operands: {word: {type: string, shape: [16]}}
        operations:
          - {type: CallOnce, options: {init: secret_graph}}
          - {type: Hashtable, output: table}
          - {type: HashtableFind, inputs: [table, word, {type: int64, values: -1}], output: found}
          - {type: HashtableSize, inputs: [table], output: size}
        graphs:
          secret_graph:
            operations:
              - {type: Hashtable, output: table}
              - {type: HashtableImport, inputs: [table, [secret1, secret2, secret3], [73100, 64250, 58010]]}
        metadata: {note: secret4}
        associated_files: {labels.txt: secret5}
    """
    assert_hidden(chef.build(written(tmp_path, recipe)), [73100, 64250, 58010], [b"secret", b"labels", b"note"])
    outputs = chef.run(randomized(tmp_path, recipe)[1])
    assert outputs["size"].tolist() == [3] and outputs["found"].min() == -1 < outputs["found"].max()


def test_variables_keep_apart_under_other_names(tmp_path):
    recipe = """
        operands: {x: {shape: [3]}}
        operations:
          - {type: VarHandle, output: a, options: {container: secret_box, shared_name: secret_a}}
          - {type: VarHandle, output: b, options: {container: secret_box, shared_name: secret_b}}
          - {type: VarHandle, output: a_again, options: {container: secret_box, shared_name: secret_a}}
          - {type: AssignVariable, inputs: [a, x]}
          - {type: AssignVariable, inputs: [b, [0.31417, 0.27183, 0.16181]]}
          - {type: ReadVariable, inputs: [a_again], output: y}
    """
    assert_hidden(chef.build(written(tmp_path, recipe)), [0.31417, 0.27183, 0.16181], [b"secret"])
    assert chef.run(randomized(tmp_path, recipe)[1], [np.float32([4, 5, 6])])["y"].tolist() == [4, 5, 6]


def test_settings_stay_however_they_reach_their_op(tmp_path):
    _, model = randomized(
        tmp_path,
        """
        operands: {x: {shape: [1, 4, 6, 5]}, half: {type: float32}, size: {type: int32}, real: {type: float32}}
        operations:
          - {type: Shape, inputs: [x], output: shape}
          - {type: Gather, inputs: [shape, [2, 1]], output: sides}
          - {type: Cast, inputs: [sides], output: real}
          - {type: Dequantize, inputs: [{type: float16, values: [1.5, 2.25]}], output: half}
          - {type: Mul, inputs: [real, half], output: scaled}
          - {type: Cast, inputs: [scaled], output: size}
          - {type: ResizeBilinear, inputs: [x, size], output: resized}
          - {type: StablehloComposite, inputs: [resized, {type: int32, values: [27, 15]}], output: y,
             options: {decomposition: flatten}}
        graphs:
          flatten:
            operands: {image: {shape: [1, 9, 9, 5]}, to: {type: int32, shape: [2]}}
            operations: [{type: Reshape, inputs: [image, to], output: flat}]
        """,
    )
    assert chef.run(model)["y"].shape == (27, 15)


def test_a_loop_keeps_its_bounds_and_not_its_weights(tmp_path):
    text, model = randomized(
        tmp_path,
        """
        operands: {x: {shape: [2]}}
        operations:
          - {type: While, inputs: [{type: int32, values: 5}, x], outputs: [count, y], options: {cond: more, body: step}}
        graphs:
          more:
            operands: {i: {type: int32}, v: {shape: [2]}}
            operations: [{type: Less, inputs: [i, 40], output: goes_on}]
          step:
            operands: {i: {type: int32}, v: {shape: [2]}}
            operations: [{type: Add, inputs: [i, 7], output: j}, {type: Mul, inputs: [v, 0.91357], output: w}]
        """,
    )
    assert chef.run(model)["count"] == 40 and "0.91357" not in text


def test_the_numbers_of_formulas_stay(tmp_path):
    _, model = randomized(
        tmp_path,
        """
        operands: {x: {shape: [4]}}
        operations:
          - {type: Pow, inputs: [x, 2], output: squares}
          - {type: Add, inputs: [squares, 1.0e-6], output: positive}
          - {type: Mul, inputs: [positive, 0.5], output: y}
        """,
    )
    assert constants(model) == np.float32([2, 1e-6, 0.5]).tolist()


def test_weights_behind_a_dequantize_go_however_plain(tmp_path):
    recipe = """
        precision: float16-weights
        operands: {x: {shape: [1, 2]}}
        operations: [{type: FullyConnected, inputs: [x, [[1, 1], [1, 1]], [0, 0]], output: y}]
    """
    assert all(np.ptp(values) for values in constants(randomized(tmp_path, recipe)[1]))


def test_a_setting_brings_nothing_else_of_its_buffer():
    x, shape, y = Tensor("x", shape=(6,)), oracle.constant("int32", [2, 3]), Tensor("y", shape=(2, 3))
    shape.buffer = Buffer(bytes(shape.buffer.data) + b"secret bytes")
    model = Model([Subgraph([x, shape, y], [Operator("RESHAPE", [x, shape], [y], version=1)], [x], [y])])
    assert_hidden(model, [], [b"secret"])
    assert constants(chef.build(chef.recover(model, weights="random"))) == [[2, 3]]


def test_a_sparse_tensor_has_its_zeros_elsewhere(tmp_path):
    def recipe(seed):
        values = np.random.default_rng(seed).permuted(np.tile([0.5, 0, 0, 0], (8, 4)), axis=1).tolist()
        return f"""
            operands: {{x: {{shape: [1, 16]}}, w: {{values: {values}, make_sparse: true}}}}
            operations: [{{type: FullyConnected, inputs: [x, w, null], output: y}}]
        """

    text, model = randomized(tmp_path, recipe(1))
    assert text == randomized(tmp_path, recipe(2))[0]
    assert np.count_nonzero(constants(model)) == 32
    oracle.assert_matches(model)


def test_the_zero_points_of_blocks_fit_their_own_type(tmp_path):
    recipe = """
        check: warn
        operands:
          scales: {shape: [1], values: [0.25]}
          points: {type: int8, shape: [1], values: [77]}
          w: {type: uint8, shape: [1, 32], uniform: [0, 255],
              quant: {blocks: {scales: scales, zero_points: points, block_size: 32}}}
        outputs: [w]
    """
    assert constants(randomized(tmp_path, recipe)[1])[1] == [127]


def test_external_buffers_are_not_needed(tmp_path):
    (tmp_path / "secret.bin").write_bytes(struct.pack("<2i6f", 3, 2, *[0.71239] * 6))
    recipe = """
        operands:
          x: {shape: [6]}
          to: {type: int32, shape: [2], external_buffer: 1}
          w: {shape: [3, 2], external_buffer: 2}
          rows: {shape: [3, 2]}
        operations: [{type: Reshape, inputs: [x, to], output: rows}, {type: Mul, inputs: [rows, w], output: y}]
        external_buffer_groups: [secret.bin]
        external_buffers: [{id: 1, length: 8}, {id: 2, offset: 8, length: 24}]
    """
    assert_hidden(chef.build(written(tmp_path, recipe)), [0.71239], [b"secret"])
    assert chef.run(bytes(randomized(tmp_path, recipe)[1]))["y"].shape == (3, 2)


def test_the_boundaries_of_buckets_are_private(tmp_path):
    text, model = randomized(
        tmp_path,
        """
        operands: {x: {shape: [64]}}
        operations: [{type: Bucketize, inputs: [x], output: y, options: {boundaries: [-3.217, 0.419, 5.873]}}]
        """,
    )
    assert not re.search("217|419|873", text) and oracle.assert_matches(model)[0].max() == 3


def custom(code, payload=b"", *more):
    x, y = Tensor("x", shape=(4,)), Tensor("y", shape=(4,))
    operator = Operator("CUSTOM", [x, *more], [y], version=1, custom_code=code, custom_options=payload)
    return Model([Subgraph([x, *more, y], [operator], [x], [y])])


def field(number, content):
    return bytes([number << 3 | 2, len(content)]) + content


def flex_op(name, attributes):
    """As the converter writes it: the op's name, and a NodeDef."""
    entries = b"".join(field(5, field(1, key) + field(2, value)) for key, value in attributes.items())
    node = field(1, b"secret/node") + field(2, name) + field(3, b"secret/input") + entries + field(6, b"\n\6secret")
    return custom(f"Flex{name.decode()}", bytes(flexbuffers.Dumps([name.decode(), node.decode()])))


def payload_after(model):
    return bytes(next(chef.build(chef.recover(model, weights="random")).operators()).custom_options)


def test_payloads_of_settings_stay():
    options = {"max_detections": 10, "y_scale": 10.0, "padding": "SAME", "ksize": [1, 2, 2, 1], "fast": True}
    assert flex.decode(payload_after(custom("Mine", flex.encode(options)))) == options
    assert payload_after(custom("Mine", struct.pack("<3i", 1, 2, 2))) == struct.pack("<3i", 1, 2, 2)
    assert payload_after(custom("TensorListReserve", b"\1")) == b"\1"
    assert flex.decode(payload_after(custom("Mine", flex.encode({"signs": [1] * 64})))) == {"signs": [1] * 64}
    assert flex.decode(after := payload_after(custom("Mine", b"secrets!" + flex.encode(options)))) == options
    assert b"secret" not in after


def test_a_flex_op_keeps_its_attributes_and_no_name():
    after = payload_after(flex_op(b"Cumsum", {b"T": b"0\1", b"_class": field(2, b"secret")}))
    node = field(2, b"Cumsum") + field(3, b"") + field(5, field(1, b"T") + field(2, b"0\1")) + field(6, b"")
    assert flexbuffers.Loads(after) == ["Cumsum", node.decode()]


def test_a_flex_op_keeps_shapes_and_axes_and_no_table():
    model = flex_op(b"Any", {})
    operands = [oracle.constant("int32", values) for values in ([-1, 4], 1, [4, 7351])]
    model.subgraphs[0].tensors += operands
    next(model.operators()).inputs += operands
    shape, axis, table = constants(chef.build(chef.recover(model, weights="random")))
    assert (shape, axis) == ([-1, 4], 1) and 7351 not in table


def with_bytecode():
    model = custom("DISPATCH_OP", flex.encode({"bytecode_offset": 4096, "bytecode_size": 7}))
    model.trailer, model.trailer_offset = b"program", 4096
    return chef.load(bytes(model))


def composite(attributes):
    options = {"name": "norm", "composite_attributes": flex.encode(attributes)}
    return Model([Subgraph(operators=[Operator("STABLEHLO_COMPOSITE", [], [], options, "StableHLOCompositeOptions")])])


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (
            custom("edgetpu-custom-op", flex.encode({"1": 0, "4": "DWN1" * 2000})),
            r"0 \(edgetpu-custom-op\): its payload",
        ),
        (custom("Mine", struct.pack("<3f", 0.1, 0.2, 0.3)), "its payload of 12 bytes"),
        (custom("Mine", flex.encode({"gains": [0.1, 0.2]})), "its payload"),
        (custom("Mine", flex.encode({"table": list(range(20))})), "its payload"),
        (custom("Mine", flex.encode({"vocabulary": "one two three"})), "its payload"),
        (custom("Mine", flex.encode({"table": b"\1\2"})), "its payload"),
        (custom("ethos-u", b"", Tensor.constant("commands", range(64), UINT8)), r'ethos-u\): its input 1, "commands"'),
        (with_bytecode(), r"DISPATCH_OP\): what its payload points to"),
        (flex_op(b"Const", {b"value": field(8, b"\x08\1" + field(4, b"1234"))}), r"FlexConst\): its attribute 'value'"),
        (flex_op(b"Bucketize", {b"boundaries": field(1, field(4, b"12345678"))}), "its attribute 'boundaries'"),
        (composite({"scale": [0.1, 0.2]}), r"StablehloComposite\): its option composite_attributes"),
        (Model([Subgraph([Tensor("t", INT8, quant=Quantization(custom=b"\1"))])]), '"t": its custom quantization'),
    ],
)
def test_what_may_hold_weights_is_refused(model, words):
    with pytest.raises(chef.ChefError, match=f"{words}.* may hold weights"):
        chef.recover(model, weights="random")


def test_an_unknown_op_gets_other_constants_and_a_warning_about_integers():
    model = custom("Mine", b"", oracle.constant("float32", [0.71239, 0.3]), oracle.constant("int32", [7351, 1908]))
    with pytest.warns(chef.ChefWarning, match=r"operator 0 \(Mine\): its constant integers are replaced"):
        assert_hidden(model, [0.71239, 7351, 1908], [])


@pytest.mark.parametrize("output", ["part.yaml", "part.recipe", "part.tflite"])
def test_a_cut_has_no_inner_name_and_no_real_input(tmp_path, output):
    recipe = """
        operands: {x: {shape: [2]}}
        operations:
          - {type: Mul, inputs: [x, [0.71239, 0.3]], output: secret_a}
          - {type: Add, inputs: [secret_a, x], output: secret_b}
          - {type: Neg, inputs: [secret_b], output: y}
    """
    line = ["extract", str(written(tmp_path, recipe)), "--op", "1", "--weights", "random", "-o", str(tmp_path / output)]
    assert CliRunner().invoke(main, line).exit_code == 0
    assert {path.name for path in tmp_path.iterdir()} == {"test.yaml", output}
    assert not re.search(b"secret|test", (tmp_path / output).read_bytes())
    part = chef.load(tmp_path / output) if output == "part.tflite" else chef.build(tmp_path / output)
    assert set(tensors(part)) == {"input_0", "x", "output"}


@pytest.mark.parametrize("marked", [True, False])
def test_the_offset_layout_keeps_its_mark(marked):
    recipe = {
        "operands": {"x": {"shape": [2]}},
        "operations": [{"type": "Mul", "inputs": ["x", [3, 4]], "output": "y"}],
    }
    source = recipe | {"offset_layout": True, "no_buffer_location": not marked, "metadata": {"note": "secret"}}
    model = chef.load(bytes(chef.build(chef.recover(source, weights="random"))))
    assert model.offset_layout and [entry.name for entry in model.metadata] == ["buffer_location"] * marked


@pytest.mark.parametrize(
    ("node", "words"), [(b"\x0a\x7f", "its payload"), (field(5, field(1, b"T")), "its attribute 'T'")]
)
def test_a_flex_op_with_a_broken_node_is_refused(node, words):
    with pytest.raises(chef.ChefError, match=f"{words}.* may hold weights"):
        chef.recover(custom("FlexAbs", bytes(flexbuffers.Dumps(["Abs", node.decode()]))), weights="random")
