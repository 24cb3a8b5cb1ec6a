"""Tables that fit the screen without breaking a figure."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.table import Table as RichTable
from rich.text import Text

from reports.tables import Table
from reports.terminal.screen import plain

_GAP = 2
_LABEL_WIDTH = 24  # a label may be folded to this before the figures are parted


class FittedTable:
    """The first `labels` columns are set left, and the figures after them right.

    Where it is too wide, headings wrap, and then the figures go on in another block below.
    """

    def __init__(
        self, headings: Iterable[str], rows: Iterable[Iterable[object]], labels: int = 1
    ) -> None:
        cells = [[c if isinstance(c, Text) else plain(c) for c in row] for row in (headings, *rows)]
        self._columns = [list(column) for column in zip(*cells, strict=True)]
        self._labels = labels
        self._widths = [max(cell.cell_len for cell in column) for column in self._columns]

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(1, _across(self._widths))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for number, block in enumerate(self._blocks(options.max_width)):
            grid = RichTable(box=None, pad_edge=False, header_style="bold")
            for heading, *_ in self._columns[: self._labels]:
                grid.add_column(heading, overflow="fold")
            for column, width in block.items():
                heading = self._columns[column][0]
                grid.add_column(heading, justify="right", width=width, overflow="fold")
            shown = [self._columns[column][1:] for column in (*range(self._labels), *block)]
            for row in zip(*shown, strict=True):
                grid.add_row(*row)
            yield from [""] * bool(number)
            yield grid

    def _blocks(self, width: int) -> Iterator[dict[int, int]]:
        """For each block, its columns of figures and their widths."""
        labels = self._widths[: self._labels]
        room = width - _across([min(each, _LABEL_WIDTH) for each in labels]) - _GAP
        block: dict[int, int] = {}
        for column in range(self._labels, len(self._columns)):
            heading, *figures = self._columns[column]
            longest_word = max(word.cell_len for word in heading.split(" ", allow_blank=True))
            least = max(1, min(longest_word, _LABEL_WIDTH), *(each.cell_len for each in figures))
            if block and _across([*block.values(), least]) > room:
                yield self._widened(block, width - _across(labels) - _GAP)
                block = {}
            block[column] = least
        yield self._widened(block, width - _across(labels) - _GAP)

    def _widened(self, block: dict[int, int], room: int) -> dict[int, int]:
        """With as many headings on one line as there is room for."""
        for column in sorted(block, key=lambda column: self._widths[column] - block[column]):
            if _across((block | {column: self._widths[column]}).values()) <= room:
                block[column] = max(self._widths[column], 1)
        return block


def fitted(table: Table, groups: int = 0) -> FittedTable:
    """The first `groups` labels are left out where the row above has the same."""
    rows = (
        [""] * groups + row[groups:] if place else row
        for _, alike in groupby(table.rows, lambda row: row[:groups])
        for place, row in enumerate(alike)
    )
    return FittedTable(table.headings, rows, table.labels)


def _across(widths: Iterable[int]) -> int:
    return sum(width + _GAP for width in widths) - _GAP
