"""A recipe gives one model, however an editor saved it. For YAML's own spellings, see test_yaml.py."""

import pytest

import chef
from tests.recipe.recipes import unpacked

pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")

TEXTS = {
    ".yaml": """# Größe
operands:
  größe: {type: float32, shape: [2]}
  重み: {type: uint8, shape: [3], file: mes données/poids é.bin}
operations:
  - type: Softmax
    inputs:
      - größe
    output: y
outputs: [y, 重み]
metadata:
  note: |
    two
    lines
""",
    ".recipe": """# Größe
operand { name: "größe" type: FLOAT32 shape { dim: 2 } }
operand { name: "重み" type: UINT8 shape { dim: 3 } filler { tag: "file" file { path: "mes données/poids é.bin" } } }
operand { name: "y" type: FLOAT32 shape { dim: 2 } }
operation {
  type: "Softmax"
  input: "größe"
  output: "y"
}
input: "größe"
output: "y"
output: "重み"
metadata { name: "note" data: "two\\nlines\\n" }
""",
}
WAYS = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: f"\n\n{text}\n\n",
    "op in other case": lambda text: text.replace("Softmax", "SOFTMAX"),
    "types in other case": lambda text: text.replace("float32", "Float32").replace("UINT8", "uint8"),
    "keys in other case": lambda text: text.replace("operand", "Operand").replace("shape", "SHAPE"),
    "filler in other case": lambda text: text.replace('"file"', '"File"').replace("file:", "File:"),
    "Windows path": lambda text: text.replace("/", "\\\\" if '"file"' in text else "\\"),
}


@pytest.fixture
def build(tmp_path):
    (tmp_path / "mes données").mkdir()
    (tmp_path / "mes données/poids é.bin").write_bytes(b"\1\2\3")

    def build(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return bytes(chef.build(tmp_path / name))

    return build


@pytest.mark.parametrize("suffix", TEXTS)
def test_names_and_paths_are_not_only_ascii(build, suffix):
    model = unpacked(build(f"mein Modell ü{suffix.upper()}", TEXTS[suffix]))
    tensors = model.subgraphs[0].tensors
    assert [tensor.name.decode() for tensor in tensors] == ["größe", "重み", "y"]
    assert bytes(model.buffers[tensors[1].buffer].data) == b"\1\2\3"
    assert bytes(model.buffers[model.metadata[0].buffer].data) == b"two\nlines\n"


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("suffix", TEXTS)
def test_the_same_model(build, suffix, way):
    saved = WAYS[way](TEXTS[suffix])
    assert saved != TEXTS[suffix]
    assert build(f"saved{suffix}", saved) == build(f"plain{suffix}", TEXTS[suffix])


def test_a_comment_ends_at_a_lone_cr(build):
    text = 'operand { name: "a" } # first\roperand { name: "b" }\r'
    assert [tensor.name for tensor in unpacked(build("r.recipe", text)).subgraphs[0].tensors] == [b"a", b"b"]


def test_other_case_changes_neither_names_nor_places(build):
    text = 'Operand { NAME: "Float32" Type: int8 is_variable: TRUE } INPUT: "Float32"\n'
    (tensor,) = unpacked(build("r.recipe", text)).subgraphs[0].tensors
    assert (tensor.name, tensor.type, tensor.isVariable) == (b"Float32", 9, True)
    with pytest.raises(chef.ChefError, match=r'r\.recipe:2:9: .*"y"'):
        build("r.recipe", text + 'Output: "y"')


@pytest.mark.parametrize("escape", [r"\w", r"\ ", r"\777", r"\N{DASH}", r"\é"])
@pytest.mark.parametrize("quote", "'\"")
def test_a_backslash_that_escapes_nothing(build, escape, quote):
    text = "# C:\\work, it's\n" + r'operand { name: "\\w\x41\101\u0041\"#" }'
    assert unpacked(build("r.recipe", text)).subgraphs[0].tensors[0].name == b'\\wAAA"#'
    with pytest.raises(chef.ChefError, match=r"r\.recipe:3:9: \\. is no escape"):
        build("r.recipe", f"{text}\nname: {quote}a{escape}{quote}")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("```yaml\nseed: 1\n```\n", "Remove the ``` lines"),
        ("operands:\n\tx: {}\n", "Indent with spaces"),
        ("# a\xa0b\nname:\xa0main\nseed: 1\n", "Line 2 has a no-break space"),
    ],
)
def test_what_pasting_brings_is_named(build, text, advice):
    with pytest.raises(chef.ChefError, match=advice):
        build("r.yaml", text)
