import shlex

import pytest

from chef.errors import ChefError, Unsupported
from chef.fuzzing import targets
from chef.fuzzing.reducing.failures import comment_on, reduce_failure
from chef.processes.outcomes import Crash, Timeout
from chef.testing.results import Failure
from tests.fuzzing.reducing.common import NET, Faulty, find, ops, specimen, spoiled, wrong_if
from tests.testing.common import conv


def reduced(start, target):
    return reduce_failure(start, target, target.verdict(start).failure)


def test_it_does_not_slip_to_another_op(plant):
    faults = (
        wrong_if("Softmax", lambda op: op.inputs[0].size > 3),
        wrong_if("Reshape", lambda op: op.inputs[0].size < 9),
    )
    target = plant(
        lambda model, tensor, values, run: faults[0](model, tensor, faults[1](model, tensor, values, run), run)
    )
    small, failure = reduced(specimen(NET), target)
    assert (ops(small.model), failure.operator.type, failure.outputs[0].shape) == (["Softmax"], "Softmax", (4,))


@pytest.mark.parametrize("other", [Crash("it crashed: Aborted"), ChefError("no memory"), Unsupported("too small")])
def test_a_crash_keeps_its_words_and_not_its_numbers(plant, other):
    def fault(model, tensor, values, run):
        if (dense := find(model, "FullyConnected")) and dense.inputs[1].shape[0] > 2:
            raise Crash(f"it crashed: Segmentation fault\n| at {id(model):#x}, in {list(values.shape)}")
        raise other

    small, failure = reduced(specimen(NET), plant(fault))
    assert find(small.model, "FullyConnected").inputs[1].shape == (3, 1) and "Segmentation" in failure.reason


def test_a_fault_of_fusion_keeps_its_pair_and_hides_the_tensor_between(plant):
    def fault(model, tensor, values, run):
        dense, softmax, outputs = find(model, "FullyConnected"), find(model, "Softmax"), model.subgraphs[0].outputs
        is_fused = dense and softmax and dense.outputs == softmax.inputs and dense.outputs[0] not in outputs
        is_another_fault = softmax and not dense
        return spoiled(values) + bool(is_another_fault) if is_fused or is_another_fault else values

    small, failure = reduced(specimen(NET), plant(fault))
    assert ops(small.model) == ["FullyConnected", "Softmax"] and failure.only_together


def test_a_gross_error_stays_plain(plant):
    def fault(model, tensor, values, run):
        return values // 2 if tensor.is_quantized else values

    assert reduced(specimen(conv()), plant(fault))[1].size >= 8


def test_a_step_that_fails_only_in_a_damaged_process_is_taken_back(plant, monkeypatch):
    runs = []
    monkeypatch.setattr(Faulty, "close", lambda self: runs.clear())

    def fault(model, tensor, values, run):
        runs.append(model)
        if find(model, "MaxPool2D") or len(runs) > 1:
            raise Crash("it crashed: Aborted")
        return values

    assert "MaxPool2D" in ops(reduced(specimen(NET), plant(fault))[0].model)


def test_a_hang_is_searched_with_a_short_limit_and_confirmed_with_the_whole(plant, monkeypatch):
    limits = []

    class Hanging(Faulty):
        def run(self, fixture):
            limits.append(self.timeout)
            if find(fixture.model, "Softmax"):
                raise Timeout(f"it gave no answer within {self.timeout} s")
            return super().run(fixture)

    settings = plant(None, timeout=600).settings
    monkeypatch.setattr(targets, "runner_for", lambda name, timeout: Hanging(wrong_if(""), timeout))
    small, failure = reduced(specimen(NET), targets.BackendTarget("hanging", settings))
    assert ops(small.model) == ["Softmax"] and "600" in failure.reason
    assert limits == [600, *[30] * (len(limits) - 2), 600]


def test_the_comment_has_the_flags_that_matter(plant):
    target = plant(None, tolerance=0.5, steps=2, seed=7, assignments=(("a", "b"),), optimizer="chef")
    comment = comment_on(Failure("error", "it broke\n| badly"), target, "my bug.yaml").splitlines()
    assert comment[:2] == ["faulty fails: it broke", "| badly"]
    flags = ["--backend", "faulty", "--tolerance", "0.5", "--steps", "2"]
    assert shlex.split(comment[2]) == ["Repeat:", "chef", "test", "my bug.yaml", *flags]
