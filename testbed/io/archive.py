"""Reading a zip archive that anyone may have made, without letting it swell in memory."""

import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


class ArchiveError(ValueError):
    """What is wrong with an archive. Whoever opened it adds its name."""


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self.names = file.namelist()

    def check_size(self, names: Collection[str], limit: int) -> None:
        """Refuse members that together unpack to more than `limit` bytes."""
        size = sum(self._file.getinfo(name).file_size for name in names)
        if size > limit:
            subject = next(iter(names)) if len(names) == 1 else "it"
            raise ArchiveError(
                f"{subject} unpacks to {size >> 20:,} MiB, over the {limit >> 20:,} allowed"
            )

    def read(self, name: str, limit: int) -> bytes:
        """A member of at most `limit` bytes. No more is unpacked than the archive states."""
        with self.open(name, limit) as file:
            return file.read(self._file.getinfo(name).file_size)

    def open(self, name: str, limit: int) -> IO[bytes]:
        """Such a member as a stream. Give its `read` a size, or it unpacks all that there is."""
        if name not in self._file.NameToInfo:
            raise ArchiveError(f"it holds no {name}")
        self.check_size([name], limit)
        member = self._file.getinfo(name)
        # Other methods are unpacked whole, whatever size the archive states for them.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ArchiveError(f"{name} is compressed in an unusual way; unpack it first")
        if member.flag_bits & 1:
            raise ArchiveError(f"{name} needs a password")
        return self._file.open(member)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with path.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as file:
                yield Archive(file)
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError) as error:
            raise ArchiveError("the zip archive is damaged or cut short") from error
