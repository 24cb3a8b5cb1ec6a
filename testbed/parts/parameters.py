"""The settings that a class or a function offers: its keyword arguments, with their types."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from testbed.parts.text import invalid_setting, literal

EMPTY = inspect.Parameter.empty
ANY_KEYWORD = "**"  # the name under which `**kwargs` is listed
_SCALARS = (bool, int, float, str, type(None))


@dataclass(frozen=True)
class Parameter:
    default: Any = EMPTY
    annotation: Any = EMPTY
    group: str | None = None  # the argument, a dataclass, of which this is a field
    note: str = ""

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        """By its annotation, or else its default. A whole default may stand for any number."""
        if self.annotation is not EMPTY:
            with suppress(Exception):  # any class at all may be named there
                optional = self.annotation | None if self.default is None else self.annotation
                if (adapter := TypeAdapter(optional)).pydantic_complete:
                    return adapter
        kind = Path if isinstance(self.default, Path) else type(self.default)
        by_default = kind in (bool, float, str, Path, tuple, list) or issubclass(kind, Enum)
        return TypeAdapter(int | float if kind is int else kind if by_default else Any)

    @property
    def meaning(self) -> str:
        notes = getattr(self.annotation, "__metadata__", ())
        described = (getattr(note, "description", note) for note in notes)
        return next((text for text in described if isinstance(text, str)), self.note)

    def typed(self, value: object, key: str) -> Any:
        """The value as the code takes it. Text is read as a literal, else as it stands."""
        readings = [value]
        if isinstance(value, str):
            wanted_as_text = isinstance(self.default, str | Path) or self.annotation in (str, Path)
            as_text: list[object] = [value.strip(), value.strip().lower()]
            readings = as_text if wanted_as_text else [literal(value), *as_text, (literal(value),)]
        problems = []
        for reading in readings:
            try:
                return self._adapter.validate_python(reading)
            except ValidationError as error:
                problems.append(error)
        raise invalid_setting(problems[0], key)


@lru_cache(maxsize=256)
def parameters(code: Callable[..., Any]) -> dict[str, Parameter]:
    """By name. An argument whose default is a dataclass offers that dataclass's fields."""
    return dict(_parameters(code))


def _parameters(code: Callable[..., Any]) -> Iterator[tuple[str, Parameter]]:
    for name, each in signature(code).parameters.items():
        if each.kind is each.VAR_KEYWORD:
            yield ANY_KEYWORD, Parameter()
        elif is_dataclass(each.default) and not isinstance(each.default, type):
            for field in fields(each.default):
                value, note = getattr(each.default, field.name), field.metadata.get("meaning", "")
                yield field.name, Parameter(value, field.type, name, note)
        elif each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            yield name, Parameter(each.default, each.annotation)


def signature(code: Callable[..., Any]) -> inspect.Signature:
    for evaluated, form in ((True, Format.VALUE), (False, Format.FORWARDREF)):
        with suppress(Exception):  # an annotation may name what is not imported
            return inspect.signature(code, eval_str=evaluated, annotation_format=form)
    return inspect.Signature()  # a class written in C may not tell


def flattened(code: Callable[..., Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Keyword arguments by the names of `parameters`."""
    groups = {each.group for each in parameters(code).values()}
    flat: dict[str, Any] = {}
    for name, value in keywords.items():
        flat |= vars(value) if name in groups and is_dataclass(value) else {name: value}
    return flat


def grouped(code: Callable[..., Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword arguments that hold these values: the inverse of `flattened`."""
    keywords: dict[str, Any] = {}
    groups: dict[str, dict[str, Any]] = {}
    for name, value in values.items():
        group = parameters(code).get(name, Parameter()).group
        (groups.setdefault(group, {}) if group else keywords)[name] = value
    declared = signature(code).parameters if groups else {}
    return keywords | {name: replace(declared[name].default, **v) for name, v in groups.items()}


def plain(value: object) -> Any:
    """The value as data that can be stored and typed, or EMPTY if it is no such thing."""
    if isinstance(value, tuple | list):
        items = tuple(map(plain, value))
        return items if all(type(item) in _SCALARS for item in items) else EMPTY
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, np.generic):
        value = value.item()
    return str(value) if isinstance(value, Path) else value if type(value) in _SCALARS else EMPTY
