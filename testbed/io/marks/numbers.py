"""Numbers as spreadsheets in any locale write them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from rbfcore.tracker import Point
from testbed.io.marks.builder import FormatError, point_name

_MISSING = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-", "–", "—"}
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "’": "'"})
_PLAIN = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([ ',.])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_WHOLE = re.compile(r"^(\d+)[.,]0{1,2}$")
_WIDEST_PICTURE = 100_000


class Numbers:
    """Reads a table's numbers. Its other `cells` tell how to read one such as 1,234."""

    def __init__(self, cells: Iterable[str] | None, delimiter: str) -> None:
        """`cells` is None where the decimal mark can only be a point."""
        self._cells = cells
        self._delimiter = delimiter

    def __call__(self, cell: str) -> float:
        """The cell's value, or NaN where it is left empty."""
        if cell.isdecimal():
            return float(cell)
        if self._cells is None and cell[-1:].isdigit() and "_" not in cell:
            try:
                return float(cell)
            except ValueError:
                pass
        if cell.lower() in _MISSING:
            return math.nan
        text = cell if _PLAIN.fullmatch(cell) else _tidy(cell)
        if doubtful := _THOUSANDS_OR_DECIMAL.fullmatch(text):
            if self._decimal_mark is None:
                raise FormatError(
                    f"'{cell}' may be a decimal or thousands; save the numbers with a decimal "
                    "point and no grouping, between commas"
                )
            if doubtful[1] != self._decimal_mark:
                text = text.replace(doubtful[1], "")
        elif grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        text = text.replace(",", ".")
        if not _PLAIN.fullmatch(text):
            raise FormatError(f"{cell[:40]!r} is not a number")
        return float(text)

    def point(self, x: str, y: str) -> Point | None:
        """The position in two cells, or None where both are empty."""
        point = self(x), self(y)
        if not math.isnan(point[0] + point[1]):
            return point
        if math.isnan(point[0]) != math.isnan(point[1]):
            raise FormatError("it has only one of x and y; give both, or leave both empty")
        return None if math.isnan(point[0]) else point

    def name(self, cell: str) -> str:
        """The name of a numbered track, which a spreadsheet may have saved as 7.00."""
        return _WHOLE.sub(r"\1", point_name(cell))

    @cached_property
    def _decimal_mark(self) -> str | None:
        certain, likely, seen = set(), set(), set()
        for cell in self._cells or ():
            text = cell if _PLAIN.fullmatch(cell) else _tidy(cell)
            mark = text[max(text.rfind("."), text.rfind(","), 0) :][:1]
            if mark not in (".", ",") or text.count(mark) > 1 or not text[-1].isdigit():
                continue
            seen.add(mark)
            if not _THOUSANDS_OR_DECIMAL.fullmatch(text):
                certain.add(mark)
            elif abs(int(text.replace(mark, ""))) >= _WIDEST_PICTURE:
                likely.add(mark)
        # Semicolons stand between cells where the comma is the decimal mark.
        usual = {"."} if "," not in seen and self._delimiter != ";" else set()
        marks = certain or likely or usual
        return marks.pop() if len(marks) == 1 else None


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY).removesuffix("px").strip(" '")
