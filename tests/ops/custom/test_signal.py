"""TFLM's Signal ops and CIRCULAR_BUFFER, against TFLM and by hand."""

import itertools
import json

import numpy as np
import pytest

import chef
from chef.formats.flatbuffer import flex
from chef.numerics.fixed_fft import has_radices
from tests.oracle import assert_same, tflm_runs
from tests.suites.shipped import ROOT


@pytest.fixture
def build(tmp_path):
    def one(op, kind, shape, options=None, inputs=(), results=1):
        outputs = ["y", "z"][:results]
        operation = {"type": op, "inputs": ["x", *inputs], "outputs": outputs, "options": options or {}}
        recipe = {"operands": {"x": {"type": kind, "shape": shape}}, "operations": [operation]}
        (path := tmp_path / "op.yaml").write_text(json.dumps(recipe))
        return chef.build(path)

    return one


def runs(model, samples, arithmetic="litert"):
    runtime = chef.Runtime(model, arithmetic=arithmetic)
    return [list(runtime.run([sample]).values()) for sample in samples]


def listed(model, *samples):
    return [[result.tolist() for result in run] for run in runs(model, np.array(samples, np.int16))]


def assert_as_tflm(model, samples):
    for ours, theirs in zip(runs(model, samples, "tflm"), tflm_runs(model, [[x] for x in samples]), strict=True):
        assert_same(ours, theirs)


@pytest.mark.parametrize("op", ["SignalRfft", "SignalIrfft"])
@pytest.mark.parametrize("kind", ["int16", "int32"])
@pytest.mark.parametrize(
    "lengths", [(4, 120, 256), pytest.param([*filter(has_radices, range(4097))], marks=pytest.mark.slow)]
)
def test_transforms_wrap_and_round_as_tflm_does(build, op, kind, lengths):
    rng, info = np.random.default_rng(0), np.iinfo(kind)
    for length in lengths:
        shape = [20, length + 2 * (op == "SignalIrfft")]
        samples = rng.integers(info.min, info.max, shape), rng.choice([info.min, info.max], shape)
        assert_as_tflm(build(op, kind, shape, {"fft_length": length}), np.array(samples, kind))


def test_the_logarithm_is_tflms_in_every_segment(build):
    values = np.uint32(np.geomspace(1, 2**32 - 1, 30_000))
    assert_as_tflm(build("SignalFilterBankLog", "uint32", [values.size], {"output_scale": 1477}), [values])


def test_roots_are_tflms_around_each_tie(build):
    roots = [*np.geomspace(1, 2**32 - 1, 300).astype(np.int64).tolist(), 65535, 65536]
    values = np.array([r * r + step for r in roots for step in (-1, 0, r, r + 1, 2 * r)], np.uint64)
    assert_as_tflm(build("SignalFilterBankSquareRoot", "uint64", [values.size], inputs=[0]), [values])


def test_only_tflm_forgets_the_peak_at_the_lowest_value(build):
    model = build("SignalFftAutoScale", "int16", [4], results=2)
    assert_as_tflm(model, np.int16([*itertools.product((-32768, -900, -20, 0, 70), repeat=4)]))
    assert listed(model, [9, -32768, -900, 70]) == [[[9, -32768, -900, 70], 0]]


def test_a_framer_gives_zeros_until_its_first_frame(build):
    model = build("SignalFramer", "int16", [4], {"frame_size": 3, "frame_step": 2}, results=2)
    first, second = listed(model, [1, 2, 3, 4], [5, 6, 7, 8])
    assert first == [[[0, 0, 0], [1, 2, 3]], False]
    assert second == [[[3, 4, 5], [5, 6, 7]], True]


def test_a_stacker_repeats_its_output_between_steps(build):
    options = {"stacker_left_context": 1, "stacker_right_context": 1, "stacker_step": 2}
    found = listed(build("SignalStacker", "int16", [1], options, results=2), [1], [2], [3], [4])
    assert found == [[[0, 0, 0], False], [[1, 1, 2], True], [[1, 1, 2], False], [[2, 3, 4], True]]


def test_the_state_is_not_the_callers_array_and_a_reset_clears_it(build):
    runtime, x = chef.Runtime(build("SignalDelay", "int16", [2], {"delay_length": 1})), np.int16([1, 2])
    runtime.run([x])["y"][:] = 9
    x += 2
    assert runtime.run([x])["y"].tolist() == [2, 3]
    runtime.reset()
    assert runtime.run([x])["y"].tolist() == [0, 3]


def test_a_recipe_writes_every_option(build):
    model = build("SignalFilterBankSpectralSubtraction", "uint32", [3], {"smoothing": 409}, results=2)
    assert flex.decode(next(model.operators()).custom_options) == {
        **dict.fromkeys(("smoothing", "alternate_smoothing"), 409),
        **dict.fromkeys(("one_minus_smoothing", "alternate_one_minus_smoothing"), 15975),
        **dict.fromkeys(("clamping", "min_signal_remaining", "smoothing_bits"), 0),
        "num_channels": 3,
        "spectral_subtraction_bits": 14,
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fft_length": 8}, "lacks the option T"),
        ({"T": 7, "_output_shapes": 1, "fft_length": 8}, '"_output_shapes", which TFLM would take for fft_length'),
        ({"T": 0, "fft_length": 8}, "its T must be 7"),
        ({"T": 7, "fft_length": 8.0}, "must be an integer from 2"),
        ({"T": 7, "fft_length": 9}, "must be even"),
        ({"T": 7, "fft_length": 14}, "no prime factor above 5"),
        ({"T": 7, "fft_length": 4}, "passes its fft_length"),
        ({"T": 7, "fft_length": 1 << 28}, "tensor bytes limit"),
    ],
)
def test_a_payload_that_tflm_would_misread_is_refused(build, options, message):
    model = build("SignalRfft", "int16", [8])
    next(model.operators()).custom_options = flex.encode(options)
    with pytest.raises(chef.ChefError, match=message):
        chef.run(model)


def test_a_key_after_the_options_shifts_none(build):
    model = build("SignalRfft", "int16", [8])
    next(model.operators()).custom_options = flex.encode({"T": 7, "fft_length": 8, "name": "spectrum"})
    assert_as_tflm(model, np.int16([range(0, 8000, 1000)]))


@pytest.mark.parametrize("form", ["every-second", "every-third", "unstated-every-second"])
def test_a_buffer_ends_runs_as_in_tflm(form):
    (case,) = (
        each for each in chef.cases(ROOT / "recipes/edges/CIRCULAR_BUFFER.yaml") if each.id.endswith(f"R-{form}")
    )
    model = case.build()
    assert_as_tflm(model, np.random.default_rng(0).integers(-128, 128, (8, *model.subgraphs[0].inputs[0].shape), "i1"))
