"""A table's numbers, with a decimal point or comma and with or without grouped digits."""

import re
from collections.abc import Iterable

from logwarden.normalize.addresses import as_ip


class Notation:
    def __init__(self, decimal_mark: str, group_mark: str) -> None:
        marks = f"{group_mark} '\u2019\xa0\u202f"
        whole = rf"(?:[1-9]\d{{0,2}}(?:[{marks}]\d{{3}})+|\d+)"
        self._number = re.compile(rf"[+-]?{whole}(?:[{decimal_mark}]\d+)?(?:[eE][+-]?\d+)?")
        self._plain = str.maketrans(decimal_mark, ".", marks)

    def reads(self, cell: str) -> bool:
        return bool(self._number.fullmatch(cell)) and not (len(cell) > 12 and as_ip(cell))

    def plain(self, cell: str) -> str:
        """Anything but a number is left as it is."""
        if cell.isdecimal() or (plain := cell.translate(self._plain)) == cell:
            return cell
        return plain if self.reads(cell) else cell


POINT = Notation(".", ",")
COMMA = Notation(",", ".")


def is_number(cell: str) -> bool:
    return POINT.reads(cell) or COMMA.reads(cell)


def is_ambiguous(cell: str) -> bool:
    """Such as 1,234."""
    return "," in cell and POINT.reads(cell) and COMMA.reads(cell)


def notation_of(cells: Iterable[str]) -> Notation | None:
    """The one that reads more of the cells. None, if both read as many."""
    lead = sum(POINT.reads(cell) - COMMA.reads(cell) for cell in set(cells))
    return POINT if lead > 0 else COMMA if lead < 0 else None
