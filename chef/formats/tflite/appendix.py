"""What follows the flatbuffer and its weights: bytes that no field names, and the zip of associated files."""

import io
import warnings
from collections.abc import Sequence

from chef import limits
from chef.errors import ChefError, quoted
from chef.files import Bytes
from chef.formats.flatbuffer import flex
from chef.formats.flatbuffer.writer import ALIGNMENT
from chef.model.graph import ModelData

_END_OF_ZIP = b"PK\x05\x06"


def read_appendix(model: ModelData, data: memoryview, start: int) -> None:
    """Give `model` the bytes from `start` on."""
    if not any(data[start : start + -start % 4]):
        start += -start % 4
    rest = data[start:]
    if _END_OF_ZIP in bytes(rest[-22:-18]):
        model.associated_files, zip_start = _read_zip(rest)
        rest = rest[:zip_start]
    # Builders pad a flatbuffer by less than one alignment step, and the offset layout by a few.
    if len(rest) < ALIGNMENT * (8 if model.offset_layout else 1) and not any(rest):
        return
    if (first := _first_offset_named(model, range(start, len(data)))) is not None:
        padding = first - start if bytes(rest[: first - start]).count(0) == first - start else 0
        model.trailer_offset, rest = start + padding, rest[padding:]
    model.trailer = rest


def write_appendix(model: ModelData, start: int) -> list[Bytes]:
    pieces = [model.trailer]
    if model.trailer_offset is not None:
        if model.trailer_offset < start:
            raise ChefError(
                f"the appended bytes must stay at file offset {model.trailer_offset:,}, where a custom op finds them,"
                f" and the model before them now takes {start:,} bytes"
            )
        limits.check_tensor_bytes(model.trailer_offset - start, "the padding before the appended bytes")
        pieces.insert(0, bytes(model.trailer_offset - start))
    if model.associated_files:
        pieces.append(_write_zip(model.associated_files, start + sum(map(len, pieces))))
    return pieces


def is_member_name(name: str) -> bool:
    """A zip gives it back unchanged. It may look like any path, since chef never unpacks to disk."""
    return 0 < len(name.encode()) < 1 << 16 and "\0" not in name


def _first_offset_named(model: ModelData, span: range) -> int | None:
    """The lowest offset into `span` among custom options, as LiteRT's DISPATCH_OP has for its bytecode."""
    options = (flex.decode(operator.custom_options) or {} for operator in model.operators())
    offsets = (value for mapping in options for key, value in mapping.items() if "offset" in key.lower())
    return min((offset for offset in offsets if isinstance(offset, int) and offset in span), default=None)


def _read_zip(data: memoryview) -> tuple[list[tuple[str, Bytes]], int]:
    """The members, and where the archive starts. What is no readable archive stays plain bytes."""
    import zipfile
    import zlib

    try:
        # TFLite's own writer does not mark its names as UTF-8.
        with zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8") as archive:
            members, most = archive.infolist(), limits.unpacked_bytes(len(data))
            if sum(max(member.file_size, member.compress_size) for member in members) > most:
                raise limits.exceeded("expansion", most, "the size in bytes of the associated files, unpacked,")
            start = min(member.header_offset for member in members)
            methods = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
            if all(member.compress_type in methods and is_member_name(member.orig_filename) for member in members):
                return [(member.filename, archive.open(member).read(member.file_size)) for member in members], start
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError):
        pass
    return [], len(data)


def _write_zip(members: Sequence[tuple[str, Bytes]], start: int) -> bytes:
    """Uncompressed and with offsets from the start of the model, as TFLite's metadata reader wants it."""
    import zipfile

    class Tail(io.BytesIO):
        def tell(self) -> int:
            return super().tell() + start

        def seek(self, offset: int, whence: int = 0) -> int:
            return super().seek(offset if whence else offset - start, whence) + start

    tail = Tail()
    with warnings.catch_warnings(), zipfile.ZipFile(tail, "w") as archive:
        warnings.filterwarnings("ignore", "Duplicate name")
        for name, content in members:
            if not is_member_name(name):
                raise ChefError(f"{quoted(name, 40)} cannot be the name of an associated file")
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # or the bytes would depend on the platform
            archive.writestr(member, bytes(content))
    return tail.getvalue()
