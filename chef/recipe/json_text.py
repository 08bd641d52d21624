"""JSON is read as YAML, which keeps the place of each value. This mends the strings in which the two differ."""

import re

_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*+"?')
# YAML has no surrogate pairs, and refuses these characters or takes them for the end of a line.
_DIFFERS = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|[\x7f-\x9f\u2028\u2029\ufffe\uffff]"


def json_as_yaml(text: str) -> str:
    """Other YAML stays as it is."""
    return _STRING.sub(_string, text) if re.match(r'\s*\{\s*"', text) and re.search(_DIFFERS, text) else text


def _string(match: re.Match[str]) -> str:
    """With spaces after it, so that what follows keeps its column."""
    return re.sub(rf"{_DIFFERS}|(\\.)", _escape, match[0]).ljust(len(match[0]))


def _escape(match: re.Match[str]) -> str:
    if match[1]:
        return match[1]
    letter = match[0] if len(match[0]) == 1 else bytes.fromhex(match[0].replace("\\u", "")).decode("utf-16-be")
    return f"\\U{ord(letter):08X}"
