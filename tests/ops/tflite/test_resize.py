import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.errors import Invalid
from chef.processes.outcomes import recorded_warnings
from tests.drawn import inputs_of, specimens
from tests.ops.quantized_cases import QUANTIZED
from tests.oracle import assert_matches, assert_same, constant, litert, one_op, tensor

BILINEAR, NEAREST = "ResizeBilinear", "ResizeNearestNeighbor"
IN_TFLM = {BILINEAR: ("float32", "int8"), NEAREST: ("float32", "int8", "int16")}


def resize(name, kind, shape, size, align_corners=False, half_pixel_centers=False):
    quant = (0.5, 0) if kind in QUANTIZED else ()
    operands = [tensor(kind, shape, *quant), constant("int32", size)]
    options = {"align_corners": align_corners, "half_pixel_centers": half_pixel_centers}
    return one_op(name, operands, tensor(kind, (), *quant), **options)


@pytest.mark.parametrize("name", [BILINEAR, NEAREST])
@pytest.mark.parametrize("kind", ["float32", *QUANTIZED])
@given(st.data())
def test_resizes_match_both_oracles(name, kind, data):
    specimen = data.draw(specimens(name, kind))
    in_tflm = kind in IN_TFLM[name] and next(specimen.model.operators()).inputs[1].is_constant
    for arithmetic in ["litert", "tflm"] if in_tflm else ["litert"]:
        assert_matches(specimen.model, inputs_of(specimen), arithmetic, tolerance=0)


def test_nearest_neighbor_follows_float32_across_a_border():
    """Pixel 11 lies exactly at 13, and float32 puts it below. No drawn case has such a place."""
    (got,) = assert_matches(
        resize(NEAREST, "float32", (1, 1, 26, 1), (1, 22)), [np.float32(range(26))[None, None, :, None]]
    )
    assert got.ravel()[11] == 12


@pytest.mark.parametrize("kind", QUANTIZED)
def test_doubling_lands_on_ties(kind):
    assert_matches(resize(BILINEAR, kind, (1, 8, 8, 16), (16, 16)))


@pytest.mark.parametrize("kind", ["float16", "uint16", "int32", "uint32", "bool"])
def test_nearest_copies_other_types(kind):
    assert_matches(resize(NEAREST, kind, (1, 3, 4, 2), (5, 3)))


def test_a_rounded_step_does_not_pass_the_edge():
    """By hand. LiteRT's step of 2/1024 takes it outside its input from pixel 512 on."""
    model = resize(BILINEAR, "int8", (1, 1, 1, 1), (1, 600))
    with pytest.warns(chef.ChefWarning, match="from 1 to 600 pixels, the reference kernel reads past the edge"):
        (got,) = chef.run(model, [np.full((1, 1, 1, 1), 7, np.int8)]).values()
    assert got.ravel().tolist() == [7] * 600


@pytest.mark.parametrize("centers", [False, True])
def test_it_warns_of_just_the_sizes_at_which_litert_reads_the_next_row(centers):
    x, warned, misread = np.int8([0, 100]).reshape(1, 2, 1, 1), [], []
    for width in 64, 65, 67, 600, 1536, 1537:
        model = resize(BILINEAR, "int8", x.shape, (2, width), half_pixel_centers=centers)
        with recorded_warnings() as caught:
            chef.run(model, [x])
        warned.append(bool(caught))
        misread.append(bool(litert(model, [x])[0][0, 0].any()))
    assert warned == misread
    assert any(warned)


@pytest.mark.parametrize("name", [BILINEAR, NEAREST])
def test_a_size_that_only_a_run_knows(name):
    assert_matches(one_op(name, [tensor("float32", (1, 3, 4, 2)), tensor("int32", (2,))], tensor()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (((1, 2, 2, 1), (0, 3)), r"at least 1, not \[0, 3\]"),
        (((1, 2, 2, 1), (3, 3, 3)), "a height and a width"),
        (((1, 0, 2, 1), (3, 3)), "no pixels"),
        (((2, 2, 1), (3, 3)), "rank 4"),
        (((1, 2, 2, 1), (3, 3), True, True), "cannot have both"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(Invalid, match=message):
        chef.Runtime(resize(BILINEAR, "float32", *arguments))


@pytest.mark.parametrize(
    ("name", "kind", "flags", "version"),
    [
        (BILINEAR, "uint8", (True, False), 1),
        (BILINEAR, "int8", (True, False), 2),
        (BILINEAR, "float32", (False, True), 3),
        (NEAREST, "float32", (True, False), 3),
        (NEAREST, "int16", (False, False), 4),
    ],
)
def test_versions(name, kind, flags, version):
    assert next(resize(name, kind, (1, 2, 2, 1), (3, 3), *flags).operators()).version == version


@pytest.mark.parametrize("kind", ["float8_e4m3fn", "float8_e5m2"])
def test_nearest_neighbor_of_float8(kind):
    """LiteRT gives no array of float8, so the oracle is the same op in float32."""
    image, size = np.float32([0.5, -2, 3, 16]).reshape(1, 2, 2, 1), constant("int32", [3, 5])
    narrow, wide = (one_op(NEAREST, [constant(each, image), size], tensor(each)) for each in (kind, "float32"))
    assert_same(chef.run(narrow), litert(wide, []), tolerance=0)
