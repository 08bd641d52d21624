import hashlib
import struct

import numpy as np
import pytest

import chef
from chef.model.types import TensorType
from tests.recipe.recipes import stored, tensors, written

pytestmark = pytest.mark.filterwarnings("error")

NUMERIC = [kind for kind in TensorType if kind.dtype.kind in "iufc"]


@pytest.mark.parametrize(
    ("kind", "values", "data"),
    [
        ("float32", [1.5, "-0", ".inf", "1e-45"], struct.pack("<4f", 1.5, -0.0, np.inf, 1e-45)),
        ("float32", ["-nan"], bytes.fromhex("0000c0ff")),
        ("float64", [0.1], struct.pack("<d", 0.1)),
        ("float16", [1, -2], bytes.fromhex("003c00c0")),
        ("bfloat16", [1, -2], bytes.fromhex("803f00c0")),
        ("float8_e4m3fn", [1, 448], bytes.fromhex("387e")),
        ("float8_e5m2", [1, -2], bytes.fromhex("3cc0")),
        ("complex64", ["1-2j", 3], struct.pack("<4f", 1, -2, 3, 0)),
        ("complex128", [2j], struct.pack("<2d", 0, 2)),
        ("int2", [1, -2, -1, 0, 1], bytes([0b00111001, 0b01])),
        ("int4", [1, -2, 7], bytes.fromhex("e107")),
        ("uint4", [15, 1], bytes.fromhex("1f")),
        ("int8", [-128, 127], bytes.fromhex("807f")),
        ("uint8", ["0xff", "3.0"], bytes.fromhex("ff03")),
        ("int16", [-2], struct.pack("<h", -2)),
        ("uint16", [65535], b"\xff\xff"),
        ("int32", [[1], [2]], struct.pack("<2i", 1, 2)),
        ("uint32", [2**32 - 1], b"\xff" * 4),
        ("int64", [2**63 - 1], struct.pack("<q", 2**63 - 1)),
        ("uint64", [2**64 - 1], b"\xff" * 8),
        ("bool", [True, 0, "T"], b"\1\0\1"),
        ("string", ["é", ""], struct.pack("<4i", 2, 16, 18, 18) + "é".encode()),
        ("string", [b"\xff"], struct.pack("<3i", 1, 12, 13) + b"\xff"),
    ],
)
def test_values_are_stored_exactly(kind, values, data):
    assert stored({"type": kind, "values": values}) == data


def values_of(operand, **recipe):
    return tensors(chef.build({"operands": {"w": operand}, "outputs": ["w"], **recipe}))["w"].values()


@pytest.mark.parametrize("kind", NUMERIC, ids=str)
def test_every_numeric_type_has_every_filler(kind):
    blank = {"type": str(kind), "shape": [4000]}
    assert (values_of(blank | {"constant": 1}) == 1).all()
    uniform = values_of(blank | {"uniform": [0, 1]}).real.astype(float)
    assert uniform.min() >= 0 and uniform.max() <= 1 and abs(uniform.mean() - 0.5) < 0.05
    if kind.bits > 2:
        gaussian = values_of(blank | {"gaussian": [4, 1]}).real.astype(float)
        assert abs(gaussian.mean() - 4) < 0.1 and abs(gaussian.std() - 1) < 0.1


def test_integers_include_both_ends_and_saturate():
    assert set(values_of({"type": "int8", "shape": [200], "uniform": [-1, 1]})) == {-1, 0, 1}
    assert set(values_of({"type": "bool", "shape": [200], "uniform": [0, 1]})) == {False, True}
    assert set(values_of({"type": "uint8", "shape": [200], "gaussian": [0, 1e9]})) == {0, 255}


def test_random_values_depend_on_the_seed_and_the_handle_alone():
    w = {"shape": [8], "gaussian": [0, 1]}
    alone = values_of(w)
    among = tensors(chef.build({"operands": {"v": w, "w": w | {"name": "other"}}, "outputs": ["v", "w"]}))
    assert (among["other"].values() == alone).all()
    assert (among["v"].values() != alone).all()
    assert (values_of(w, seed=1) != alone).all()
    assert bytes(chef.build({"operands": {"w": w}, "outputs": "w"}, seed=1)) == bytes(
        chef.build({"operands": {"w": w}, "outputs": "w", "seed": 1})
    )


def splitmix(seed, label, count):
    """The stream as docs/recipes.md defines it, in plain integers."""
    state = int.from_bytes(hashlib.sha256(f"{seed}:{label}".encode()).digest()[:8], "little")
    for _ in range(count):
        word = state = (state + 0x9E3779B97F4A7C15) % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        yield word ^ word >> 31


def test_a_seed_gives_the_documented_values():
    size = 20_000  # more than is drawn at a time
    words = list(splitmix(7, "operand w", 3 * size))
    blank = {"shape": [size]}
    assert values_of(blank | {"type": "int8", "uniform": [-5, 9]}, seed=7).tolist() == [
        w % 15 - 5 for w in words[:size]
    ]
    assert (
        stored(blank | {"uniform": [-1, 3]}, seed=7)
        == np.float32([(w >> 11) / 2**53 * 4 - 1 for w in words[:size]]).tobytes()
    )
    sums = [
        sum(w >> shift & 0xFFFF for w in words[3 * n : 3 * n + 3] for shift in (0, 16, 32, 48)) for n in range(size)
    ]
    normal = [(total - 6 * 65535) / 2**16 for total in sums]
    assert stored(blank | {"gaussian": [1, 0.5]}, seed=7) == np.float32([z * 0.5 + 1 for z in normal]).tobytes()
    assert values_of(blank | {"type": "int16", "gaussian": [0, 99]}, seed=7).tolist() == [round(z * 99) for z in normal]


def test_files(tmp_path):
    (tmp_path / "data").mkdir()
    np.save(tmp_path / "data" / "my w.npy", np.asfortranarray([[1, 2, 3], [4, 5, 6]], ">i2"))
    (tmp_path / "raw.bin").write_bytes(b"..\1\2\3.")
    text = """
        operands:
          own: {file: data/my w.npy}
          cast: {type: float32, shape: [2, 3], file: 'data\\my w.npy'}
          raw: {type: uint8, shape: [3], file: {path: raw.bin, offset: 2, size: 3}}
        outputs: [own, cast, raw]
    """
    model = chef.build(written(tmp_path, text))
    found = {name: (str(tensor.type), tensor.values().tolist()) for name, tensor in tensors(model).items()}
    assert found == {
        "own": ("int16", [[1, 2, 3], [4, 5, 6]]),
        "cast": ("float32", [[1, 2, 3], [4, 5, 6]]),
        "raw": ("uint8", [1, 2, 3]),
    }
    chef.cases(tmp_path / "test.yaml")[0].recipe.save(tmp_path / "moved" / "copy.recipe")
    assert bytes(chef.build(tmp_path / "moved" / "copy.recipe")) == bytes(model)


def test_data_root_widens_the_folder(tmp_path):
    (tmp_path / "recipes").mkdir()
    np.save(tmp_path / "w.npy", [1.0, 2.0])
    path = written(tmp_path / "recipes", "{operands: {w: {file: ../w.npy}}, outputs: [w]}")
    with pytest.raises(chef.ChefError, match="outside the folder"):
        chef.build(path)
    assert tensors(chef.build(path, data_root=tmp_path))["w"].values().tolist() == [1, 2]


def test_a_gaussian_of_all_zeros_is_a_warning():
    with pytest.warns(chef.ChefWarning, match="all zeros"):
        stored({"type": "int8", "shape": [8], "gaussian": [0, 0.1]})
