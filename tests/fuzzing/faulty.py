"""Backends that give chef's answers, but for a fault or a refusal that a test describes."""

from pathlib import Path

_CODE = """
import os
import numpy as np
import chef

class Faulty(chef.Backend):
    runs = 0

    def run(self, data, samples):
        model = chef.load(data)
        self.runs += 1
        spoiled = set()
        for op in model.operators():
            x, options = next(filter(None, op.inputs), None), op.options or {{}}
            if {declines}:
                raise chef.Unsupported("not here")
            if {crashes}:
                os.abort()
            if {wrong}:
                spoiled.update(op.outputs)
        runtime, outputs = chef.Runtime(model), model.subgraphs[0].outputs
        runs = [runtime.run(inputs).values() for inputs in samples]
        return [[spoil(y) if tensor in spoiled else y for tensor, y in zip(outputs, run)] for run in runs]

def spoil(y):
    return np.asarray(y + 1 + abs(y) if y.dtype.kind == "f" else ~y)
"""


def faulty(wrong="False", declines="False", crashes="False"):
    """The backend's name. Each condition is Python, of `op`, its `options` and its first operand `x`."""
    Path("faulty.py").write_text(_CODE.format(wrong=wrong, declines=declines, crashes=crashes))
    return "faulty.py:Faulty"
