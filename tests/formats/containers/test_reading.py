import mmap
import zipfile
from pathlib import Path

import numpy as np
import pytest

import chef
from chef import limits
from chef.formats.containers.paths import contents_of
from chef.model import ExternalBuffer
from tests.formats.containers.packing import MODEL, TOKENIZER, WEIGHTS, litertlm, zipped
from tests.formats.raw import small_model

A, B = (bytes(small_model(description=name)) for name in "ab")
DEFLATED = zipfile.ZIP_DEFLATED


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, data):
    Path(name).write_bytes(data)
    return Path(name)


def kinds(path):
    return {member.path.relative_to(path).as_posix(): member.kind for member in contents_of(path)[1:]}


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, DEFLATED])
@pytest.mark.parametrize("padding", [b"", bytes(4), b"anything"])
def test_a_member_is_named_like_a_file_in_a_folder(method, padding):
    inner = zipped(("TF_LITE_PREFILL_DECODE", B), method=method, padding=bytes(2))
    members = ("./m/", b""), ("./m/a.json", A), ("in", inner), ("__MACOSX/._a.tflite", b"\0\5")
    path = saved("x.task", zipped(*members, method=method, padding=padding))
    assert kinds(path) == {
        "m/a.json": "model",
        "in": "container",
        "in/TF_LITE_PREFILL_DECODE": "model",
        "__MACOSX/._a.tflite": "file",
    }
    for name, data in ("m/a.json", A), ("m", A), ("in/TF_LITE_PREFILL_DECODE", B), ("in", B):
        assert bytes(chef.load(path / name)) == data
    assert chef.diff(path / "m/a.json", A) == []


def test_a_container_with_one_model_stands_for_it():
    for data in zipped(("labels.txt", b"cat"), ("a", A)), litertlm((TOKENIZER, None, b"abc"), (MODEL, None, A)):
        assert bytes(chef.load(data)) == bytes(chef.load(saved("any.name", data))) == A


def test_a_model_with_associated_files_is_no_container():
    data = bytes(small_model(associated_files=[("b.tflite", B)]))
    assert contents_of(saved("web.task", data)) is None
    assert bytes(chef.load("web.task")) == bytes(chef.load(zipped(("a", data)))) == data


def test_sections_get_distinct_names():
    sections = [
        (MODEL, "decode", A),
        (MODEL, "decode", B),
        (MODEL, None, A),
        (WEIGHTS, "decode", b"w"),
        (99, None, b"?"),
    ]
    path = saved("x.litertlm", litertlm(*sections, (2, None, A)))
    assert kinds(path) == {
        **dict.fromkeys(("decode", "decode_2", "tflite_model"), "model"),
        "decode.tflite_weights": "weights",
        "data": "file",
        "deprecated": "deprecated",
    }
    assert bytes(chef.load(path / "decode_2")) == B


def test_external_buffers_are_found_in_the_container():
    model = small_model(external_buffer_groups=["tflite_weights"], external_buffers=[ExternalBuffer(1, 0, 4, 12, "")])
    weights = model.subgraphs[0].tensors[1]
    weights.buffer, weights.external_buffer = None, 1
    own, other = (np.float32([0, *values]).tobytes() for values in ([4, 5, 6], [7, 8, 9]))
    saved("x.litertlm", litertlm((WEIGHTS, "a", own), (MODEL, "a", bytes(model)), (WEIGHTS, "b", other)))
    saved("x.task", zipped(("in/a", bytes(model)), ("in/tflite_weights", own), ("tflite_weights", other)))
    for path in "x.litertlm", "x.task":
        assert chef.run(path, {"x": np.zeros(3, np.float32)})["y"].tolist() == [4, 5, 6]
    saved("tflite_weights", other)
    with pytest.raises(chef.ChefError, match=r'"tflite_weights" is not a file in .*x\.task'):
        chef.run(saved("x.task", zipped(("a", bytes(model)))))


def test_stored_members_are_views_of_the_mapped_file():
    inner = litertlm((MODEL, None, A), (TOKENIZER, None, bytes(1 << 20)))
    model = chef.load(saved("x.task", zipped(("inner", inner))), mmap=True)
    assert isinstance(model.subgraphs[0].tensors[1].buffer.data.obj, mmap.mmap)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("", r"x.task: it has 3 models; name one:\n  x.task/in.task/first.tflite\n  x.task/b\n"),
        ("in.task/frist", r'x.task: it has no member "in.task/frist"\nDid you mean "in.task/first.tflite"\?'),
        ("../x.task", "it has no member"),
        ("cut.tflite", r"x.task/cut.tflite: .*truncated"),
        ("texts", "x.task/texts: it has no TFLite model"),
        ("texts/labels", "x.task/texts/labels: not a TFLite model"),
    ],
)
def test_a_path_that_is_not_one_model(name, message):
    members = ("in.task", zipped(("first.tflite", A))), ("b", B), ("cut.tflite", A[:40]), ("texts/labels", b"cat")
    with pytest.raises(chef.ChefError, match=message):
        chef.load(saved("x.task", zipped(*members)) / name)


def nested(depth):
    return zipped(("in", nested(depth - 1))) if depth else A


def bombs():
    """Each is within the limit by itself."""
    inner = zipped(("zeros", bytes(9000)), method=DEFLATED, file_size=40 << 20)
    return zipped(("one", inner), ("two", inner))


REFUSED = {
    '"a" is encrypted': lambda: zipped(("a", A), flag_bits=1),
    '"a" is neither stored nor deflated': lambda: zipped(("a", A), compress_type=zipfile.ZIP_BZIP2),
    '"../a" has a name that is no path within': lambda: zipped(("../a", A)),
    '"/a" has a name that is no path within': lambda: zipped(("/a", A)),
    r'"..\\a" has a name that is no path within': lambda: litertlm((MODEL, "..\\a", A)),
    r'"a\\x1b" has a control character': lambda: zipped(("a\x1b", A)),
    'a" passes the path length limit': lambda: zipped(("a" * 5000, A)),
    '"./a" is there twice': lambda: zipped(("a", A), ("./a", B)),
    '"in/a" is there twice': lambda: zipped(("in", zipped(("a", A))), ("in/a", B)),
    '"a" is corrupt: it has .* and states 5': lambda: zipped(("a", A), file_size=5),
    '"a" is truncated or corrupt: it has .* and states 9,999': lambda: zipped(
        ("a", A), method=DEFLATED, file_size=9999
    ),
    '"a" is truncated or corrupt: Bad CRC': lambda: zipped(("a", A), method=DEFLATED, file_size=50),
    '"a" is truncated or corrupt': lambda: zipped(("a", A), header_offset=1 << 20),
    "the zip is truncated or corrupt": lambda: zipped(("a", A))[:-30],
    'two: member "zeros", at 41,943,040 bytes unpacked, passes the expansion limit': bombs,
    "in: it passes the container depth limit of 8": lambda: nested(limits.CONTAINER_DEPTH + 1),
    '"1000" passes the members limit of 1,000': lambda: zipped(*((str(n), b"") for n in range(1001))),
    "passes the directory bytes limit": lambda: zipped(*((f"{n:60000}", b"") for n in range(20))),
    '"b" overlaps member "a"': lambda: litertlm((MODEL, "a", A), (MODEL, "b", B), span=(1030, 1100)),
    '"a" overlaps the header': lambda: litertlm((MODEL, "a", A), span=(8, 1100)),
    '"a" is at bytes 1,024 to 18,446,': lambda: litertlm((MODEL, "a", A), span=(1024, 2**64 - 1)),
    '"a" is at bytes 1,100 to 1,024': lambda: litertlm((MODEL, "a", A), span=(1100, 1024)),
    "version 2.5.0, and chef reads version 1": lambda: litertlm((MODEL, "a", A), major=2),
    "its header ends at byte": lambda: litertlm((MODEL, "a", A))[:100],
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_the_member_and_the_cause(message):
    with pytest.raises(chef.ChefError, match=f"^x.task.*{message}"):
        chef.load(saved("x.task", REFUSED[message]()))
