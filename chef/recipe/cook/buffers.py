"""Buffers that a recipe shares by label, and its blobs of bytes."""

from chef.errors import quoted, suggest
from chef.files import Bytes
from chef.model import Buffer
from chef.recipe.contents.source import FieldPath
from chef.recipe.contents.storage import Storage
from chef.recipe.cook.findings import Findings
from chef.schemas import messages


class Buffers:
    def __init__(self, findings: Findings, storage: Storage) -> None:
        self.findings, self.storage = findings, storage
        self._labelled: dict[str, Buffer] = {}
        self._filled: set[str] = set()
        self._first_use: dict[str, FieldPath] = {}

    def buffer(self, path: FieldPath, label: str, data: Bytes | None) -> Buffer | None:
        """A labelled buffer may be asked for before the entry that fills it."""
        if not label:
            return Buffer(data) if data is not None and len(data) else None
        buffer = self._labelled.setdefault(label, Buffer(b""))
        self._first_use.setdefault(label, (*path, "buffer"))
        if data is not None:
            if label in self._filled:
                raise self.findings.error(path, f"the buffer {quoted(label)} is filled twice; give its data once")
            self._filled.add(label)
            buffer.data = data
        return buffer

    def blob(self, path: FieldPath, blob: "messages.Blob", label: str = "") -> Buffer | None:
        data: Bytes | None = blob.data if blob.HasField("data") else None
        if blob.HasField("file"):
            if data is not None:
                raise self.findings.error(path, "it has both data and a file; give one")
            with self.findings.at((*path, "file")):
                data = self.storage.raw(blob.file)
        return self.buffer(path, label or blob.buffer, data)

    def data(self, path: FieldPath, blob: "messages.Blob") -> Bytes:
        """Of a blob that the model holds outside its list of buffers."""
        if blob.buffer:
            raise self.findings.error((*path, "buffer"), "only operands and metadata can share a buffer")
        buffer = self.blob(path, blob)
        return buffer.data if buffer else b""

    def require_filled(self) -> None:
        for label, path in self._first_use.items():
            if label not in self._filled:
                raise self.findings.error(
                    path, f"nothing fills the buffer {quoted(label)}{suggest(label, self._filled)}"
                )
