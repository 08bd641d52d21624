"""The recipe's protobuf messages, as attributes of this module.

They come from a descriptor in a private pool: generated code would tie chef to one protobuf release, and the
default pool may hold tflchef's own messages under the same names.
"""

from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pool, message_factory

DESCRIPTOR = descriptor_pool.DescriptorPool().AddSerializedFile(Path(__file__).with_name("recipe.desc").read_bytes())


def __getattr__(name: str) -> Any:
    if name not in DESCRIPTOR.message_types_by_name:
        raise AttributeError(f"the recipe has no message {name}")
    globals()[name] = message_factory.GetMessageClass(DESCRIPTOR.message_types_by_name[name])
    return globals()[name]
