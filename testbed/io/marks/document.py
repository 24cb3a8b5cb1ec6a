"""A file of marks as its readers see it: bytes, text, XML or a table, each made once."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from xml.etree import ElementTree

import charset_normalizer

from testbed.io.archive import Archive
from testbed.io.marks.builder import FormatError
from testbed.io.marks.footage import Footage
from testbed.io.marks.table import Table, TableFinder

MAX_BYTES = 256 * 2**20  # of a file, and of what is unpacked from an archive
MAX_LINES = 5_000_000

# Cells that matter are ASCII in all of these, and Latin-1 takes any other code page's bytes.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


@dataclass(frozen=True)
class Document:
    path: PurePath  # within `archive`, where there is one
    size: int
    content: bytes  # only the start of a file that is over the limit
    footage: Footage | None
    archive: Archive | None = None

    @cached_property
    def text(self) -> str:
        if self.size > MAX_BYTES:
            raise FormatError(
                f"it is {self.size >> 20:,} MiB, over the limit of {MAX_BYTES >> 20} MiB"
            )
        matches = charset_normalizer.from_bytes(self.content, cp_isolation=_ENCODINGS, threshold=1)
        match = min(matches, key=_is_unlike_utf8, default=None)
        text = str(match or "").lstrip("\ufeff").rstrip("\x1a")
        if match is None or "\0" in text:
            raise FormatError("it is not text, so it can't be a reference")
        if max(map(text.count, "\n\r<")) > MAX_LINES:
            raise FormatError(f"it is over the limit of {MAX_LINES:,} lines or XML tags")
        return text

    @cached_property
    def xml(self) -> ElementTree.Element | None:
        """The root element, or None where the text is not XML."""
        text = self.text.lstrip()
        if not text.startswith("<"):
            return None
        parser = ElementTree.XMLParser(target=_NoDoctype())
        try:
            return ElementTree.parse(io.StringIO(text), parser).getroot()
        except ElementTree.ParseError as error:
            raise FormatError(f"its XML is damaged or cut short: {error}") from error

    def table(self, is_header: Callable[[list[str]], bool]) -> Table | None:
        """The table that begins with such a header, if there is one."""
        return self._tables.find(is_header) if self.xml is None else None

    @cached_property
    def _tables(self) -> TableFinder:
        return TableFinder(self.text)


def _is_unlike_utf8(match: charset_normalizer.CharsetMatch) -> bool:
    """Among figures there are too few letters to rank encodings by, so valid UTF-8 goes first."""
    return match.encoding != "utf_8" or b"\0" in match.raw


class _NoDoctype(ElementTree.TreeBuilder):
    def doctype(self, name: str, pubid: str, system: str) -> None:
        # Its entities could swell a small file without limit. No tool of marks writes one.
        raise FormatError("XML with a DOCTYPE is neither a Tracker project nor CVAT annotations")
