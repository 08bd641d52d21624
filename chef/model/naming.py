"""Making names unique."""

from collections.abc import Container


class UniqueNames:
    """Gives out names that differ from each other and from those `taken`.

    A name that is not free gets `mark` after it until it is. Without a mark it gets a number, as in "x_2", and then any
    number of equal names take linear time.
    """

    def __init__(self, taken: Container[str] = (), mark: str = "") -> None:
        self._taken, self._mark = taken, mark
        self._last_numbers: dict[str, int] = {}  # by each name that was given out or asked for

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self._taken or name in self._last_numbers:
            number = self._last_numbers[wanted] = self._last_numbers.get(wanted, 1) + 1
            name = wanted + self._mark * (number - 1) if self._mark else f"{wanted}_{number}"
        self._last_numbers[name] = 1
        return name
