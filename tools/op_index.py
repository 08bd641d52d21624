"""Writes the index of which family defines which op: python -m tools.op_index [-]"""

import json
import sys
import traceback
from collections import defaultdict
from pathlib import Path
from typing import Any

from chef.ops import registry
from chef.ops.base import OpChef
from chef.schemas.tflite import loosely


def index() -> str:
    """Watches the families register, and so needs a process that has imported none."""
    families: dict[str, set[str]] = defaultdict(set)
    register = registry.register

    def watched(chef: Any) -> Any:
        frames = [frame for frame in traceback.extract_stack() if frame.name == "<module>"]
        if (module := Path(frames[-1].filename)).is_relative_to(registry.INDEX.parent):
            op = chef if isinstance(chef, OpChef) else chef()
            for name in {op.name, op.code} - {"CUSTOM"}:
                families[loosely(name)].add(".".join(module.relative_to(registry.INDEX.parent).with_suffix("").parts))
        return register(chef)

    registry.register = watched
    registry._index = dict  # the old one may name modules that have moved
    registry.all_chefs()
    return "{\n" + ",\n".join(f'"{name}": {json.dumps(sorted(families[name]))}' for name in sorted(families)) + "\n}\n"


if __name__ == "__main__":
    if sys.argv[1:] == ["-"]:
        sys.stdout.write(index())
    else:
        registry.INDEX.write_text(index())
