"""Tables of text, which the terminal and the page both set."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[list[str]]
    labels: int = 1  # so many columns name the row, and the rest are its figures
    title: str = ""
    notes: tuple[str, ...] = ()  # what its headings and signs mean


def table_of(
    headings: Iterable[str],
    rows: Iterable[Iterable[object]],
    labels: int = 1,
    title: str = "",
    notes: Iterable[str] = (),
) -> Table:
    return Table([*headings], [[*map(str, row)] for row in rows], labels, title, tuple(notes))
