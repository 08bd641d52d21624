"""Reading and writing files: confined to a folder, and never half written."""

import mmap
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from chef import limits
from chef.errors import ChefError, quoted

Bytes = bytes | bytearray | memoryview
PathLike = str | os.PathLike[str]

# A mapping holds a file descriptor, which a small file is not worth.
_MAPPED_FROM = 1 << 20
_CHUNK = 2 << 20
_may_map = ContextVar("may_map", default=False)


@contextmanager
def mapping(wanted: bool = True) -> Iterator[None]:
    """Within this, large files are mapped: they cost little memory, but what was read changes when the file does."""
    token = _may_map.set(wanted)
    try:
        yield
    finally:
        _may_map.reset(token)


@contextmanager
def reporting(action: str, path: PathLike) -> Iterator[None]:
    """Turn the system's refusal into one line."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise ChefError(f"{path}: cannot {action}: {getattr(error, 'strerror', None) or error}") from None


def read(path: PathLike) -> memoryview:
    with reporting("read", path), Path(path).open("rb") as file:
        if os.fstat(file.fileno()).st_size >= _MAPPED_FROM:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if _may_map.get() else file.read())
        data = bytearray(file.read(_MAPPED_FROM))
        while more := file.read(_MAPPED_FROM):  # from a pipe or a device, which may never end
            limits.check_tensor_bytes(len(data) + len(more), f"{path}: what it has given so far")
            data += more
        return memoryview(data).toreadonly()


def release(data: Bytes) -> None:
    """Give back the resident pages of the file that `data` is a view of, if any."""
    if isinstance(data, memoryview) and isinstance(data.obj, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        data.obj.madvise(mmap.MADV_DONTNEED)


def stream(pieces: Iterable[Bytes]) -> Iterator[memoryview]:
    """The same bytes in chunks, with no more than about one chunk of a mapped file resident."""
    resident = 0
    for piece in pieces:
        view = memoryview(piece)
        for start in range(0, len(view), _CHUNK):
            chunk = view[start : start + _CHUNK]
            yield chunk
            resident += len(chunk)
            if resident >= _CHUNK and isinstance(view.obj, mmap.mmap):
                release(view)
                resident = 0


def holds(path: Path, pieces: Iterable[Bytes]) -> bool:
    """Whether it is a file of just these bytes."""
    if not path.is_file():
        return False
    with reporting("read", path), path.open("rb") as file:
        return all(file.read(len(chunk)) == bytes(chunk) for chunk in stream(pieces)) and not file.read(1)


def is_regular(path: Path) -> bool:
    """Whether an output is, or will be, a file in a folder. /dev/stdout may lead to one, and is none itself."""
    return (path.is_file() or not path.exists()) and path.absolute().parent not in (Path("/dev"), Path("/dev/fd"))


def require_creatable(path: Path) -> None:
    """To ask before long work, whose result would else be lost."""
    import tempfile

    with reporting("write", path):
        folder = next(folder for folder in path.absolute().parents if folder.exists())
        tempfile.TemporaryFile(dir=folder).close()


def write(path: PathLike, pieces: Iterable[Bytes]) -> None:
    write_together({Path(path): pieces})


def write_together(contents: Mapping[Path, Iterable[Bytes]]) -> None:
    """Write each file under a temporary name, and rename them once all are whole."""
    staged: dict[Path, Path] = {}
    try:
        for path, pieces in contents.items():
            with reporting("write", path):
                # A device or a pipe, such as /dev/stdout, is written to and not replaced.
                if (exists := path.exists()) and not path.is_file():
                    with path.open("wb") as file:
                        file.writelines(stream(pieces))
                    continue
                target = Path(os.path.realpath(path)) if path.is_symlink() else path
                target.parent.mkdir(parents=True, exist_ok=True)
                staged[target] = temporary_name(target)
                with staged[target].open("xb") as file:
                    file.writelines(stream(pieces))
                if exists:
                    staged[target].chmod(target.stat().st_mode)
        try:
            _rename(staged)
        except KeyboardInterrupt:  # to stop now would leave an old recipe beside new weights
            _rename({target: temporary for target, temporary in staged.items() if temporary.exists()})
            raise
    except BaseException:
        for temporary in staged.values():
            if os.path.lexists(temporary):
                temporary.unlink()
        raise


def temporary_name(beside: Path) -> Path:
    return beside.with_name(f".chef-{os.urandom(6).hex()}.tmp")


def is_temporary(path: Path) -> bool:
    return path.name.startswith(".chef-") and path.suffix == ".tmp"


def _rename(staged: Mapping[Path, Path]) -> None:
    for target, temporary in staged.items():
        with reporting("write", target):
            temporary.replace(target)


def inside(folder: Path, name: str, root: Path | None = None) -> Path:
    """The regular file that `name` means in `folder`, unless it leads out of `root` (default: the folder)."""
    if len(name) > limits.PATH_LENGTH:  # resolving one takes quadratic time
        raise limits.exceeded("path length", limits.PATH_LENGTH, quoted(name, 40))
    with reporting("read", name):
        limit = Path(os.path.realpath(root or folder))
        path = Path(os.path.realpath(folder / name))
        if path.is_relative_to(limit) and path.is_file():
            # Only the strict form goes on following links after a loop of them.
            path = Path(os.path.realpath(folder / name, strict=True))
        if not path.is_relative_to(limit):
            raise ChefError(f'"{name}" is outside the folder {limit}')
        if not path.is_file():
            raise ChefError(f'"{name}" is not a file in {folder}')
    return path
