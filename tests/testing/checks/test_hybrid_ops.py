"""What a hybrid op is allowed, beside a share of its largest result."""

import pytest

from tests.testing.common import backend, one_op, result_on


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def int8(values):
    return {"type": "int8", "values": values, "quant": {"scale": 0.5}}


@pytest.mark.parametrize("error, fails", [(1, False), (10, True)])
def test_its_share_is_of_the_sum_before_a_cancellation(error, fails):
    # The four terms add up to 99, so the usual sum is 2 * 99 / 2, and 3% of that is 3. The results are about 1 and -1.
    recipe = one_op("FullyConnected", "x", int8([[2, -2, 2, -2], [-2, 2, -2, 2]]), None, x={"shape": [1, 4]})
    recipe["test"] = {"inputs": {"x": {"values": [[25, 25, 25, 24]]}}}
    result = result_on(backend(output=f"y + {error}", hybrid_tolerance=0.03), recipe)
    assert (result.status == "failed") == fails


@pytest.mark.parametrize("factor, tolerance, fails", [(1.005, None, False), (1.02, None, True), (1.005, 1e-4, True)])
def test_a_recurrent_one_may_be_a_step_of_its_state_off(factor, tolerance, fails):
    recipe = one_op("RNN", "x", int8([[1], [-2]]), int8([[1, 0], [0, 1]]), [0, 0], "state")
    recipe["operands"] = {"x": {"shape": [1, 1]}, "state": {"shape": [1, 2], "is_variable": True}}
    result = result_on(backend(output=f"y * np.float32({factor})"), recipe, tolerance=tolerance)
    assert result.status == ("failed" if fails else "passed")
