"""What a path means that may lead into a container, such as bundle.task/inner.task/model.tflite."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from chef import file_kinds, files
from chef.errors import ChefError, quoted, suggest
from chef.formats.containers.entries import CONTAINER, MODEL
from chef.formats.containers.members import Member, members_of

_MODELS_NAMED = 20


class StoredModel(NamedTuple):
    """The bytes of what is to be read as a model."""

    path: Path
    data: memoryview
    neighbours: dict[Path, Member] = {}  # all members of its container

    def external_files(self, names: Iterable[str]) -> dict[str, memoryview]:
        """The members that hold these groups of external buffers."""
        renamed = self.neighbours[self.path].entry.weights if self.neighbours else {}
        paths = {name: self.path.parent / renamed.get(name, name) for name in names}
        contents = {path: self.neighbours[path].read() for path in self.neighbours.keys() & paths.values()}
        return {name: contents[path] for name, path in paths.items() if path in contents}


def model_at(path: Path) -> StoredModel:
    """A plain file, a member, or the only model of a container."""
    file = file_kinds.container_above(path) or path
    return model_in(file, files.read(file), path)


def model_in(file: Path, data: memoryview, path: Path) -> StoredModel:
    """The same, where `file` has been read."""
    if file_kinds.of_file(file, data) not in file_kinds.CONTAINERS:
        return StoredModel(file, data)
    members = members_of(file, data)
    model, *others = _models(members, path)
    if others:
        names = [f"\n  {member.path}" for member in (model, *others)]
        more = f"\n  and {len(names) - _MODELS_NAMED:,} more" * (len(names) > _MODELS_NAMED)
        raise ChefError(f"{path}: it has {len(names):,} models; name one:{''.join(names[:_MODELS_NAMED])}{more}")
    return StoredModel(model.path, model.read(), members)


def model_paths(path: Path) -> list[Path]:
    """Of each model that is in or at a path. A damaged container stays, to be reported when it is read."""
    try:
        members = _members_around(path)
        return [member.path for member in _models(members, path)] if members else [path]
    except ChefError:
        if file_kinds.container_above(path):
            raise
        return [path]


def contents_of(path: Path) -> list[Member] | None:
    """The members at and below a container, or a folder in one. None for any other path."""
    members = _members_around(path)
    if not members or (path in members and members[path].kind != CONTAINER):
        return None
    return _below(members, path)


def case_name(path: Path) -> str:
    """For ids and the names of files. A member's starts with its container's, and so leads into no other folder."""
    if container := file_kinds.container_above(path):
        return "-".join(path.relative_to(container.parent).parts).removesuffix(".tflite")
    return path.stem


def _members_around(path: Path) -> dict[Path, Member]:
    """Nothing if no container is at or above the path."""
    if not (file := path if file_kinds.is_container(path) else file_kinds.container_above(path)):
        return {}
    with files.mapping():
        return members_of(file, files.read(file))


def _below(members: dict[Path, Member], path: Path) -> list[Member]:
    if found := [member for member in members.values() if member.path.is_relative_to(path)]:
        return found
    file, *inner = members
    names = [member.relative_to(file).as_posix() for member in inner]
    wanted = path.relative_to(file).as_posix()
    raise ChefError(f"{file}: it has no member {quoted(wanted)}{suggest(wanted, names)}")


def _models(members: dict[Path, Member], path: Path) -> list[Member]:
    """A member that is named counts, whatever it is: the reader of models says best why it is none."""
    if path in members and members[path].kind != CONTAINER:
        return [members[path]]
    if models := [member for member in _below(members, path) if member.kind == MODEL]:
        return models
    raise ChefError(f"{path}: it has no TFLite model in it; chef show lists its members")
