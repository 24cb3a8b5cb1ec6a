"""Spreadsheets' own files, which are refused."""

from testbed.io.archive import Archive
from testbed.io.marks.builder import FormatError
from testbed.io.marks.document import Document

_REFUSAL = "it is a workbook; save it as CSV"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def read(document: Document) -> None:
    if document.content.startswith(_OLD_EXCEL):
        raise FormatError(_REFUSAL)


def check_archive(archive: Archive) -> None:
    if not _PARTS.isdisjoint(archive.names):
        raise FormatError(_REFUSAL)
