"""A model that no flatbuffer can hold. Needs 7 GB of disk; `pytest -m slow -s` prints what each step took."""

import filecmp
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType

RECIPE = """
operands:
  rows: {type: int32, shape: [2]}
  table: {shape: [524288, 1100], constant: 1.5}
  beyond: {shape: [1100], file: beyond.npy}
operations:
  - {type: Gather, inputs: [table, rows], output: found}
  - {type: Add, inputs: [found, beyond], output: y}
metadata: {note: inside}
associated_files: {labels.txt: after}
"""


def peak_of(command, folder):
    """In bytes, resident."""
    start = time.monotonic()
    with subprocess.Popen([sys.executable, "-m", "chef", *command.split()], cwd=folder) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cpu = usage.ru_utime + usage.ru_stime
    print(f"chef {command}: {time.monotonic() - start:.1f} s, {cpu:.1f} s of CPU, {peak >> 20} MiB")
    return peak


@pytest.mark.slow
def test_more_than_2_gb_builds_recovers_and_loads_in_litert():
    with tempfile.TemporaryDirectory() as name:  # pytest would keep tmp_path
        folder = Path(name)
        (folder / "m.yaml").write_text(RECIPE)
        np.save(folder / "beyond.npy", np.arange(1100.0))
        peak = peak_of("build m.yaml --max-tensor-bytes 3G", folder)
        size = (folder / "m.tflite").stat().st_size
        assert size > 1 << 31 and peak < 1.2 * size

        assert peak_of("recover m.tflite", folder) < size / 10
        assert peak_of("build m.recovered.yaml", folder) < size / 10
        assert filecmp.cmp(folder / "m.tflite", folder / "m.recovered.tflite", shallow=False)

        litert = Interpreter(
            str(folder / "m.recovered.tflite"), experimental_op_resolver_type=OpResolverType.BUILTIN_REF
        )
        litert.allocate_tensors()
        litert.set_tensor(litert.get_input_details()[0]["index"], np.int32([0, 524287]))
        litert.invoke()
        assert litert.get_tensor(litert.get_output_details()[0]["index"]).tolist() == [list(np.arange(1100) + 1.5)] * 2
