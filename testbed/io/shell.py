"""Commands for the user to copy, quoted for this machine's shell."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

_PLAIN_ON_WINDOWS = re.compile(r"[\w.:/\\-]+")


def command_line(words: Iterable[object], windows: bool = os.name == "nt") -> str:
    """Double quotes are the only ones that both cmd and PowerShell take."""
    texts = [path_word(word) if isinstance(word, Path) else str(word) for word in words]
    return " ".join(map(_for_windows, texts)) if windows else shlex.join(texts)


def path_word(path: Path | str) -> str:
    """A path that no command takes for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


def _for_windows(text: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(text):
        return text
    # Backslashes before a quote are doubled, and a quote is written twice.
    return '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", text) + '"'
