"""AudioSpectrogram and Mfcc, against LiteRT and hand arithmetic."""

import numpy as np
import pytest

import chef
from tests.oracle import assert_matches, litert
from tests.recipe.recipes import written

SPEECH = """
operands:
  sound: {shape: [1, 1], shape_signature: [-1, 1]}
  rate: {type: int32, shape: [1]}
operations:
  - type: AudioSpectrogram
    inputs: [sound]
    output: spectrogram
    options: {window_size: 480, stride: 160, magnitude_squared: true}
  - {type: Mfcc, inputs: [spectrogram, rate], output: features}
"""


@pytest.fixture
def build(tmp_path):
    def of(op, shape, rate="", **options):
        operation = f"{{type: {op}, inputs: [x, {rate}], output: y, options: {options}}}"
        return chef.build(written(tmp_path, f"operands: {{x: {{shape: {shape}}}}}\noperations: [{operation}]"))

    return of


def test_a_steady_sound_shows_the_spectrum_of_the_window(build):
    """Hann's window of 4 is 0, 0.5, 1, 0.5."""
    model = build("AudioSpectrogram", [7, 2], window_size=4, stride=2)
    (result,) = chef.run(model, [np.tile(np.float32([1, -3]), (7, 1))]).values()
    np.testing.assert_allclose(result, [[[2, 1, 0]] * 2, [[6, 3, 0]] * 2], atol=1e-6)


@pytest.mark.filterwarnings("ignore:.*no window of 480 fits")
def test_speech_features_get_a_length_and_a_rate_that_fit(tmp_path):
    (features,) = assert_matches(chef.build(written(tmp_path, SPEECH)))
    assert features.shape[2] == 13
    assert features.size
    assert features.all()


def test_a_sound_shorter_than_the_window_has_no_frames(build):
    with pytest.warns(chef.ChefWarning, match="no window of 1000000000 fits"):
        (result,) = chef.run(build("AudioSpectrogram", [7, 2], window_size=10**9, stride=2)).values()
    assert result.shape == (2, 0, 2**29 + 1)


def test_an_upper_limit_past_the_last_bin_gives_zeros(build):
    with pytest.warns(chef.ChefWarning, match="past half the sample rate 4000"):
        (result,) = assert_matches(build("Mfcc", [1, 2, 9], 4000))
    assert not result.any()


@pytest.mark.parametrize("squared", [False, True])
def test_the_bounds_of_a_tone_pass_rounding_and_catch_a_symmetric_window(build, squared):
    model = build("AudioSpectrogram", [256, 1], window_size=256, stride=1, magnitude_squared=squared)
    tone = np.sin(np.arange(256) * np.pi / 8).astype(np.float32)
    fixture = chef.fixture(model, inputs={"x": tone[:, None]})

    def spectrum(window):
        return np.abs(np.fft.rfft(tone * window.astype(np.float32))).astype(np.float32)[None, None] ** (1 + squared)

    fixture.check(litert(model, fixture.inputs))
    fixture.check(spectrum(np.hanning(257)[:-1]))
    with pytest.raises(AssertionError, match="differ"):
        fixture.check(spectrum(np.hanning(256)))


def test_the_bounds_of_empty_channels_catch_another_floor(build):
    """Most of 40 channels get none of 9 bins. A floor that is 1% higher adds to the first coefficient."""
    model = build("Mfcc", [1, 3, 9], 16000)
    fixture = chef.fixture(model)
    (result,) = litert(model, fixture.inputs)
    fixture.check(result)
    result[..., 0] += np.sqrt(2 / 40) * 30 * np.log(1.01)
    with pytest.raises(AssertionError, match="differ"):
        fixture.check(result)


def test_the_bounds_allow_for_a_loud_bin_at_the_foot_of_an_empty_channel(build):
    """With 26 channels, LiteRT rounds the foot of the last to just past 4000 Hz, and its results move by up to 2."""
    model = build("Mfcc", [1, 1, 5], 8000, filterbank_channel_count=26)
    fixture = chef.fixture(model, inputs={"x": np.full((1, 1, 5), 1e12, np.float32)})
    fixture.check(litert(model, fixture.inputs))


@pytest.mark.parametrize(
    ("op", "shape", "rate", "options", "message"),
    [
        ("AudioSpectrogram", [8, 1], "", {"stride": 1}, "window_size must be at least 2, not 0"),
        ("AudioSpectrogram", [8, 1], "", {"window_size": 4, "strides": 1}, 'Did you mean "stride"'),
        ("AudioSpectrogram", [8, 1], "", {"window_size": "wide"}, "window_size must be a number"),
        ("AudioSpectrogram", [20000, 1], "", {"window_size": 10000, "stride": 1}, "complex spectra.*limit"),
        ("Mfcc", [1, 1, 1], 8000, {}, "at least 2 bins"),
        ("Mfcc", [1, 1, 9], 0, {}, "sample rate must be positive"),
        ("Mfcc", [1, 1, 9], 8000, {"lower_frequency_limit": 4000}, "upper_frequency_limit must be at least 4001"),
        ("Mfcc", [1, 1, 9], 8000, {"filterbank_channel_count": 12}, "must be at least 13, not 12"),
        ("Mfcc", [1, 1, 9], 8000, {"filterbank_channel_count": 10**9}, "filterbank.*limit"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*no run can succeed")
def test_refusals(build, op, shape, rate, options, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.run(build(op, shape, rate, **options))
