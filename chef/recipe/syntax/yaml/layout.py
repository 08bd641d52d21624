"""Lays out YAML: on one line what fits, and as a block what does not."""

import base64
import re
from collections.abc import Iterator

from chef.recipe.syntax.printing import WIDTH, wrapped

# A str is a scalar as it is to be written.
Shown = str | list["Shown"] | dict[str, "Shown"]

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_./-]*")
_KEYWORDS = re.compile(r"(?i)null|true|false|yes|no|on|off")
_BINARY = "!!binary "
_LONGEST_KEY = 1000  # YAML wants a "?" before a longer one


class Block(dict[str, Shown]):
    """A mapping that never goes on one line."""


class BlockList(list[Shown]):
    """A list that never goes on one line."""


def text(value: str) -> str:
    if _PLAIN.fullmatch(value) and not _KEYWORDS.fullmatch(value):
        return value
    escaped = ("$" * value.startswith("$") + value).replace("\\", "\\\\").replace('"', '\\"')
    if not escaped.isprintable():
        escaped = "".join(c if c.isprintable() else "\\0" if c == "\0" else ascii(c)[1:-1] for c in escaped)
    return f'"{escaped}"'


def data(value: bytes) -> str:
    """As text, if it is text."""
    decoded = value.decode(errors="surrogateescape") if len(value) < 1 << 16 else "\1"
    if re.sub(r"\s", "", decoded.rstrip("\0")).isprintable() and (decoded.strip("\0") or not value):
        return text(decoded)
    return _BINARY + base64.b64encode(value).decode()


def lines(node: dict[str, Shown] | list[Shown], indent: str = "") -> Iterator[str]:
    inner = indent + "  "
    entries = node.items() if isinstance(node, dict) else (("", item) for item in node)
    for key, value in entries:
        start = f"{indent}{key}:" if key else f"{indent}-"
        if len(key.encode()) > _LONGEST_KEY:
            yield f"{indent}? {key}"
            start = f"{indent}:"
        if isinstance(value, str):
            yield from _scalar_lines(start, value, inner)
        elif not value or (not isinstance(value, Block | BlockList) and len(f"{start} {flow(value)}") <= WIDTH):
            yield f"{start} {flow(value)}"
        elif (
            isinstance(value, list)
            and all(isinstance(item, str) for item in value)
            and not isinstance(value, BlockList)
        ):
            *first, last = wrapped([*map(str, value)], inner)
            yield from (start + " [", *first, last + "]")
        elif key:
            yield from (start, *lines(value, inner))
        else:
            block = lines(value, inner)
            yield from (f"{start} {next(block)[len(inner) :]}", *block)


def _scalar_lines(start: str, value: str, indent: str) -> Iterator[str]:
    if not value.startswith(_BINARY) or len(start) + len(value) < WIDTH:
        yield f"{start} {value}"
        return
    yield f"{start} {_BINARY}|"
    yield from (indent + value[offset : offset + 120] for offset in range(len(_BINARY), len(value), 120))


def flow(node: Shown) -> str:
    if isinstance(node, str):
        return node
    if isinstance(node, list):
        return f"[{', '.join(map(flow, node))}]"
    return "{" + ", ".join(f"{key}: {flow(value)}" for key, value in node.items()) + "}"
