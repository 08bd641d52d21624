import json

import numpy as np
import pytest

from chef.inspection.show.rendering import render
from chef.model import Buffer, Metadata
from tests.formats.containers.packing import flatbuffer
from tests.formats.raw import small_model

NORMALIZATION = {0: np.uint8(1), 1: {0: np.float32([127.5, 0.1]), 1: np.float32([2])}}
THRESHOLD = {0: np.uint8(3), 1: {0: np.float32(0.5)}}
REGEX_TOKENIZER = {0: np.uint8(6), 1: {0: " ", 1: [{0: "words.txt"}]}}
GRAPH = {
    2: [{0: "image", 1: "A\nphoto", 4: [THRESHOLD, NORMALIZATION]}, {0: "text", 4: [REGEX_TOKENIZER]}],
    3: [{0: "scores", 6: [{0: "labels.txt", 1: "One a line", 2: np.int8(2)}]}],
}
ROOT = {0: "Net\x1b[2J", 1: "Finds cats", 2: "v1", 3: [GRAPH], 4: "Us", 5: "MIT", 6: [{0: "README"}], 7: "1.0.0"}
DATA = flatbuffer(ROOT, b"M001")


def shown(name, data, form="table"):
    return render(small_model(metadata=[Metadata(name, Buffer(data))]), form)


def test_what_tflite_metadata_says():
    assert shown("TFLITE_METADATA", DATA).splitlines()[-12:] == [
        "  name: Net\\x1b[2J",
        "  description: Finds cats",
        "  version: v1",
        "  author: Us",
        "  license: MIT",
        '  input 0 "image": A\\nphoto',
        "    normalization: mean [127.5, 0.1], std [2.0]",
        '  input 1 "text"',
        '    file "words.txt"',
        '  output 0 "scores"',
        '    file "labels.txt": One a line',
        '  file "README"',
    ]
    assert json.loads(shown("TFLITE_METADATA", DATA, "json"))["metadata"][0]["model"]["name"] == ROOT[0]


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("TFLITE_METADATA", DATA[:100], "100 bytes"),
        ("min_runtime_version", b"2.17.0".ljust(16, b"\0"), "2.17.0"),
        ("title", b"\x1b]0;x\7", "6 bytes"),
        ("binary", b"\xff", "1 byte"),
        ("long", b"a" * 300, "300 bytes"),
    ],
    ids=range(5),
)
def test_only_short_text_is_shown(name, data, said):
    assert shown(name, data).splitlines()[-1] == f'metadata "{name}": {said}'
