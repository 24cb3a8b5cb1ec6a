"""Settings as text: their keys, their values, and what is wrong with them."""

from contextlib import suppress

from pydantic import ValidationError

from rbfcore.errors import InputError

_WORDS = {"none": None, "true": True, "false": False}


def folded(key: str) -> str:
    """A key without the differences that typing it may bring."""
    return key.strip().lower().replace("-", "_")


def setting_text(value: object) -> str:
    """A setting's value as `--set` takes it."""
    if isinstance(value, tuple):
        return ",".join(map(setting_text, value)) + "," * (len(value) < 2)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def literal(text: str) -> object:
    """The value that a text stands for, where nothing says of what type it is."""
    text = text.strip()
    if "," in text:
        return tuple(literal(each) for each in text.strip("()[]").split(",") if each.strip())
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return _WORDS.get(text.lower(), text)


def invalid_setting(error: ValidationError, key: str | None = None) -> InputError:
    """Pydantic's findings as one line. A union reports each of its choices, so join those."""
    first = error.errors()[0]
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError) and not first["loc"]:
        return cause
    depth = 0 if key else 2 if error.title == "Scenario" else 1
    where = first["loc"][:depth]
    key = key or ".".join(map(str, where if depth == 2 else (error.title.lower(), *where)))
    if first["type"] == "value_error":
        return InputError(f"{key or 'scenario'}: {first['ctx']['error']}")
    reasons = [e["msg"].removeprefix("Input ") for e in error.errors() if e["loc"][:depth] == where]
    reason = ", or ".join(dict.fromkeys(each.partition(", unable")[0] for each in reasons))
    return InputError(f"{key} cannot be {first['input']!r}: it {reason[0].lower()}{reason[1:]}")
