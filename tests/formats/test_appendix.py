"""What follows the flatbuffer: a zip, or bytes that a custom op finds by their offset."""

import io
import zipfile

import pytest
from flatbuffers import flexbuffers

import chef
from chef.model import Operator
from tests.formats.raw import small_model

pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")


def zipped(method):
    with zipfile.ZipFile(tail := io.BytesIO(), "w", method) as archive:
        archive.writestr("größe.txt", "cat\ndog\n")
    return tail.getvalue()


def test_a_zip_is_written_uncompressed_with_offsets_from_the_start_of_the_model():
    model = bytes(small_model())
    data = bytes(chef.build(chef.recover(model + zipped(zipfile.ZIP_DEFLATED))))
    (member,) = zipfile.ZipFile(io.BytesIO(data)).infolist()
    assert (member.filename, member.header_offset) == ("größe.txt", len(model))
    assert b"cat\ndog\n" in data
    assert data[int.from_bytes(data[-6:-2], "little") :].startswith(b"PK\1\2")  # the directory


@pytest.mark.parametrize("tail", [zipped(zipfile.ZIP_STORED).replace(b"cat", b"cow"), zipped(zipfile.ZIP_STORED)[:-1]])
def test_a_damaged_zip_is_kept_as_bytes(tail):
    data = bytes(small_model()) + tail
    assert bytes(chef.build(chef.recover(data))) == data


def test_bytes_that_an_op_finds_by_offset_stay_there_or_are_named():
    model = small_model()
    options = bytes(flexbuffers.Dumps({"bytecode_offset": 4096}))
    model.subgraphs[0].operators.append(Operator("CUSTOM", [], [], custom_code="DISPATCH_OP", custom_options=options))
    model = chef.build(chef.recover(bytes(model).ljust(4096, b"\0") + b"code"))
    model.description = "longer" * 100
    assert bytes(model)[4096:] == b"code"
    model.description *= 10
    with pytest.raises(chef.ChefError, match="must stay at file offset 4,096"):
        bytes(model)
