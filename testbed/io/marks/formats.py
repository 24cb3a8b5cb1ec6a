"""From a file's bytes to the reader of its format, which is told by content."""

import io
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

import charset_normalizer

from testbed.io.marks import boxes, columns, cvat, deeplabcut, imagej, tracker_project
from testbed.io.marks.table import Table
from testbed.io.marks.track import FormatError, Points

MAX_BYTES = 256 * 2**20  # of a file, and of what is unpacked from an archive
MAX_LINES = 5_000_000

# Cells that matter are ASCII in all of these, and Latin-1 takes any other code page's bytes.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
_HDF5, _OLD_EXCEL, _ZIP = b"\x89HDF", b"\xd0\xcf\x11\xe0", b"PK\x03\x04"
_WORKBOOK = "it is a workbook; save it as CSV"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def read_any(path: Path) -> Points:
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == _ZIP:
        try:
            return _read_archive(path)
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError) as error:
            raise FormatError("the zip archive is damaged or cut short") from error
    if magic == _HDF5:
        raise FormatError("it is an HDF5 file; save it as CSV")
    if magic == _OLD_EXCEL:
        raise FormatError(_WORKBOOK)
    _check_size(path.stat().st_size, "it is")
    return _read_document(path.read_bytes(), path.name)


def _check_size(size: int, subject: str) -> None:
    if size > MAX_BYTES:
        raise FormatError(f"{subject} {size >> 20:,} MiB, over the limit of {MAX_BYTES >> 20} MiB")


def _read_archive(path: Path) -> Points:
    """Tracker's .trz or CVAT's export. The videos and images in them are never unpacked."""
    with zipfile.ZipFile(path) as archive:
        members = {PurePosixPath(member.filename): member for member in archive.infolist()}
        wanted = [
            name
            for name in members
            if (name.suffix.lower() == ".trk" or name.name == "annotations.xml")
            and not name.name.startswith("._")  # macOS adds these
        ]
        if not _WORKBOOK_PARTS.isdisjoint(map(str, members)):
            raise FormatError(_WORKBOOK)
        if not wanted:
            raise FormatError("it holds no Tracker project or CVAT annotations; unzip it first")
        _check_size(sum(members[name].file_size for name in wanted), "it unpacks to")
        points: Points = {}
        for name in wanted:
            member = members[name]
            # Other methods are unpacked whole, whatever size the archive claims for them.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise FormatError(f"{name} is compressed in an unusual way; unpack it first")
            with archive.open(member) as file:
                found = _read_document(file.read(member.file_size), name.name)
            prefix = f"{name.with_suffix('')}:" if len(wanted) > 1 else ""
            points |= {prefix + point: rows for point, rows in found.items()}
        return points


def _read_document(content: bytes, name: str) -> Points:
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1)
    match = min(matches, key=_is_unlike_utf8, default=None)
    text = str(match or "").lstrip("\ufeff").rstrip("\x1a")
    if match is None or "\0" in text:
        raise FormatError("it is not text, so it can't be a reference")
    if max(map(text.count, "\n\r<")) > MAX_LINES:
        raise FormatError(f"it is over the limit of {MAX_LINES:,} lines or XML tags")
    return _read_xml(text.lstrip()) if text.lstrip().startswith("<") else _read_table(text, name)


def _is_unlike_utf8(match: charset_normalizer.CharsetMatch) -> bool:
    """Among figures there are too few letters to rank encodings by, so valid UTF-8 goes first."""
    return match.encoding != "utf_8" or b"\0" in match.raw


def _read_table(text: str, name: str) -> Points:
    for format in (deeplabcut, imagej, columns):
        if table := Table.find(text, format.is_header):
            return format.read(table)
    if points := boxes.read(text, name):
        return points
    if Table.find(text, _is_trackers_export):
        raise FormatError(
            "it looks like a table exported by Tracker, which lacks pixels and frames: "
            "give the .trk file"
        )
    raise FormatError(
        "it has no header with the columns frame, x and y: make its first line name them, "
        "as in frame,x,y, with positions in pixels"
    )


def _is_trackers_export(cells: list[str]) -> bool:
    """Its first column is time: titled t, or with no title and in Java's notation."""
    return len(cells) > 1 and bool(re.fullmatch(r"t|\d[.,]\d+E-?\d+", cells[0]))


class _NoDoctype(ElementTree.TreeBuilder):
    def doctype(self, name: str, pubid: str, system: str) -> None:
        # Its entities could swell a small file without limit. Neither tool writes one.
        raise FormatError("XML with a DOCTYPE is neither a Tracker project nor CVAT annotations")


def _read_xml(text: str) -> Points:
    parser = ElementTree.XMLParser(target=_NoDoctype())
    try:
        root = ElementTree.parse(io.StringIO(text), parser).getroot()
    except ElementTree.ParseError as error:
        raise FormatError(f"its XML is damaged or cut short: {error}") from error
    if root.tag == "annotations":
        return cvat.read(root)
    if root.get("class", "").endswith(".TrackerPanel"):
        return tracker_project.read(root)
    raise FormatError("this XML is neither a Tracker project nor CVAT annotations")
