"""The expressions that `-k` takes."""

import re

# An innermost pair of parentheses that is a whole term; others are part of a name, as in "model (1)".
_GROUP = re.compile(r"(^|\(|\b(?:and|or|not) )\(([^()]*)\)(?= ?\)| and | or |$)")
_HOLDS, _FAILS = "\1", "\0"  # stand for a group that is worked out


def matches(expression: str, name: str) -> bool:
    """`expression` has parts of names, in any case, joined by `and`, `or` and `not`, and grouped by parentheses."""

    def holds(term: str) -> bool:
        return not holds(term[4:]) if term.startswith("not ") else term == _HOLDS or term in name.lower()

    def any_holds(text: str) -> bool:
        return any(all(map(holds, choice.split(" and "))) for choice in text.strip().split(" or "))

    text, groups = " ".join(expression.lower().split()).replace("( ", "("), 1
    while groups:
        text, groups = _GROUP.subn(lambda group: group[1] + (_HOLDS if any_holds(group[2]) else _FAILS), text)
    return expression == name or any_holds(text)
