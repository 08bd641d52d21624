"""How messages show names."""

from chef.errors import quoted, shortened
from chef.recipe.contents.source import Source, Span


def test_a_long_name_loses_its_middle():
    assert shortened("0123456789", 10) == "0123456789"
    assert shortened("0123456789a", 10) == "0123...89a"
    assert len(shortened("x" * 1000)) == 80


def test_a_quoted_name_is_short_and_cannot_steer_a_terminal():
    assert quoted("a\n\x1b" + "x" * 100 + "end", 10) == r'"a\n\x1bx...end"'


def test_carets_stay_under_their_word_after_a_tab_and_an_escape():
    message = Source("r", "\ta\x1b word").message(Span(0, 4, 4), "wrong")
    assert message.splitlines() == ["r:1:5: wrong", r"    1 |  a\x1b word", "      |        ^^^^"]
