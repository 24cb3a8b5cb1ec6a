"""Rows from a text table, however a spreadsheet saved it or a person typed it."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from testbed.io.marks.builder import FormatError
from testbed.io.marks.numbers import Numbers

DELIMITERS = ",;\t| "
HEADER_WITHIN = 100  # rows; titles and notes may come first

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SHEET_ERROR = r"#(?:N/A|[A-Z][A-Z/0]*[!?])"
_COMMENT = re.compile(f"(?!{_SHEET_ERROR})#")
_VALUE = re.compile(rf"[-+−.,]*\d|{_SHEET_ERROR}")
_TOTALS = {"total", "totals", "subtotal", "sum", "mean", "average", "sd", "min", "max", "count"}


@dataclass(frozen=True)
class Table:
    text: str
    delimiter: str
    header: list[str]
    header_line: int

    def columns(self) -> dict[str, int]:
        """Each title's column, or the last where it has several."""
        return {title: column for column, title in enumerate(titles(self.header))}

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """The number and cells of every line that is not blank."""
        return _split(self.text, self.delimiter)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Line numbers and cells below the header, which may be repeated, and without comments."""
        for line, cells in self.lines():
            if line > self.header_line and cells != self.header and not _COMMENT.match(cells[0]):
                yield line, cells

    def numbers(self, columns: Sequence[int]) -> Numbers:
        """The reader of these columns' numbers."""
        commas_in_cells = ('"' if self.delimiter == "," else ",") in self.text
        if not commas_in_cells and self.delimiter != ";":
            return Numbers(None, self.delimiter)  # nothing to weigh, which saves a pass
        cells = (row[column] for _, row in self.rows() for column in columns if column < len(row))
        return Numbers(cells, self.delimiter)

    def for_each_row(self, take: Callable[[list[str]], None], skip: int = 0) -> None:
        """Give `take` each row of data, as wide as the header, and put the line on its errors."""
        width = len(self.header)
        for line, cells in islice(self.rows(), skip, None):
            try:
                if not any(map(_VALUE.match, cells)):  # a note, with no cell to be a position
                    continue
                if len(cells) > width and any(cells[width:]):
                    raise FormatError(
                        f"it has {len(cells)} cells, but the header has {width}; "
                        "decimal commas need semicolons between the cells"
                    )
                take(cells if len(cells) >= width else cells + [""] * (width - len(cells)))
            except FormatError as error:
                raise FormatError(f"line {line}: {error}") from error


class TableFinder:
    """Finds a table by its header. The delimiter is the one that reveals it."""

    def __init__(self, text: str) -> None:
        self._starts: list[Table] = []
        for delimiter in DELIMITERS:
            with suppress(FormatError):
                for line, cells in islice(_split(text[: 2**18], delimiter), HEADER_WITHIN):
                    self._starts.append(Table(text, delimiter, cells, line))

    def find(self, is_header: Callable[[list[str]], bool]) -> Table | None:
        return next((table for table in self._starts if is_header(table.header)), None)


def titles(cells: list[str]) -> list[str]:
    """A tool's titles, however a person has since spelled them."""
    return [cell.lower().strip("#: ").replace(" ", "_") for cell in cells]


def _lines(text: str) -> Iterator[str]:
    """One line at a time, as a copy of a large text would take several times its size."""
    return map(itemgetter(0), _LINE.finditer(text))


def _split(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines: Iterable[str] = _lines(text)
    if delimiter == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise FormatError(
            f"line {start}: a quotation is not closed, or a cell is too long"
        ) from error


def is_total(cell: str) -> bool:
    """Whether this word, where a frame should be named, heads a row of statistics."""
    return cell.lower().rstrip(":") in _TOTALS
