"""From a file on disk, or a zip archive of such files, to its points."""

from pathlib import Path, PurePosixPath

from testbed.io.archive import Archive, ArchiveError, open_archive
from testbed.io.marks.builder import FormatError, Points
from testbed.io.marks.document import MAX_BYTES, Document
from testbed.io.marks.footage import Footage
from testbed.io.marks.formats import read_document, workbook

_ZIP = b"PK\x03\x04"
_START = 4096  # bytes: enough to name a format


def read_file(path: Path, footage: Footage | None) -> Points:
    size = path.stat().st_size
    with path.open("rb") as file:
        content = file.read(_START)
        if not content.startswith(_ZIP):
            content += file.read() if size <= MAX_BYTES else b""
            return read_document(Document(path, size, content, footage))
    try:
        with open_archive(path) as archive:
            return _read_archive(archive, footage)
    except ArchiveError as error:
        raise FormatError(str(error)) from error


def _read_archive(archive: Archive, footage: Footage | None) -> Points:
    """Tracker's .trz or CVAT's export. The points of several projects carry their names."""
    workbook.check_archive(archive)
    members = {name: path for name in archive.names if _holds_marks(path := PurePosixPath(name))}
    if not members:
        raise FormatError("it holds no Tracker project or CVAT annotations; unzip it first")
    archive.check_size(members, MAX_BYTES)
    points: Points = {}
    for name, path in members.items():
        content = archive.read(name, MAX_BYTES)
        found = read_document(Document(path, len(content), content, footage, archive))
        prefix = f"{path.with_suffix('')}:" if len(members) > 1 else ""
        points |= {prefix + point: rows for point, rows in found.items()}
    return points


def _holds_marks(path: PurePosixPath) -> bool:
    is_resource_fork = path.name.startswith("._")  # macOS adds these
    return not is_resource_fork and (
        path.suffix.lower() == ".trk" or path.name == "annotations.xml"
    )
