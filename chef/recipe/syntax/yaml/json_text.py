"""JSON is read as YAML, which keeps the place of each value. This respells what YAML would read otherwise."""

import re

_NUMBERS = {"Infinity": ".inf", "NaN": ".nan"}
_TOKEN = r'"(?:[^"\\\n]|\\.)*+"?|\b(?:Infinity|NaN)\b'
# YAML has no surrogate pairs, and refuses these characters or takes them for the end of a line.
_DIFFERS = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|[\x7f-\x9f\u2028\u2029\ufffe\uffff]"


def json_as_yaml(text: str) -> str:
    """Other YAML stays as it is."""
    is_affected = re.match(r'\s*\{\s*"', text) and re.search("|".join((_DIFFERS, *_NUMBERS)), text)
    return re.sub(_TOKEN, _respelt, text) if is_affected else text


def _respelt(match: re.Match[str]) -> str:
    """With spaces after it, so that what follows keeps its column."""
    token = match[0]
    return (_NUMBERS.get(token) or re.sub(rf"{_DIFFERS}|(\\.)", _escape, token)).ljust(len(token))


def _escape(match: re.Match[str]) -> str:
    if match[1]:
        return match[1]
    letter = match[0] if len(match[0]) == 1 else bytes.fromhex(match[0].replace("\\u", "")).decode("utf-16-be")
    return f"\\U{ord(letter):08X}"
