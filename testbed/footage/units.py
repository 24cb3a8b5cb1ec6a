"""Units of time and length, as ImageJ's users type them and as OME lists them."""

import re

_SYMBOLS = dict(zip("yzafpnµmcd", (-24, -21, -18, -15, -12, -9, -6, -3, -2, -1), strict=True))
_SYMBOLS |= dict(zip("hkMGTPEZY", (2, 3, 6, 9, 12, 15, 18, 21, 24), strict=True))
_SYMBOLS |= {"": 0, "da": 1, "u": -6, "μ": -6}
_PREFIXES = {"femto": "f", "pico": "p", "nano": "n", "micro": "µ", "milli": "m", "centi": "c"}
_TIMES = {r"min(ute)?s?": 60.0, r"h|hrs?|hours?": 3600.0, r"d|days?": 86400.0}
_LENGTHS = {r"microns?": 1e-6, r"in|inch(es)?": 0.0254, r"å|angstroms?": 1e-10}


def unescaped(unit: object) -> str:
    """ImageJ writes µ as \\u00B5."""
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), str(unit)).strip()


def seconds_in(unit: object) -> float | None:
    return _size(unescaped(unit), r"s|secs?|seconds?", _TIMES)


def metres_in(unit: object) -> float | None:
    return _size(unescaped(unit), r"m|meters?|metres?", _LENGTHS)


def _size(unit: str, base: str, others: dict[str, float]) -> float | None:
    word = unit.lower().rstrip(".")
    for pattern, size in others.items():
        if re.fullmatch(pattern, word):
            return size
    # Case matters only in a bare symbol, where Ms is not ms.
    for prefix, symbol in _PREFIXES.items():
        word = re.sub(f"^{prefix}[- ]?", symbol, word)
    found = re.fullmatch(f"(.?){base[0]}", unit) or re.fullmatch(f"(da|.??)(?:{base})", word)
    return 10.0 ** _SYMBOLS[found[1]] if found and found[1] in _SYMBOLS else None
