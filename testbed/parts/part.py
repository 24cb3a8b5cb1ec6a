"""A part: a class or a function with its keyword arguments, as a value.

Trackers, scripts, effects and mount controllers are all parts. So their arguments are settings,
which can be set, varied, stored and replayed alike.
"""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from rbfcore.errors import InputError, unknown_name
from testbed.parts.loading import check_not_running, describe, load_script
from testbed.parts.parameters import (
    ANY_KEYWORD,
    EMPTY,
    Parameter,
    flattened,
    grouped,
    parameters,
    plain,
    signature,
)
from testbed.parts.text import folded, setting_text

Code = Callable[..., Any]
NO_FILE = "FILE.py"  # in the spec of code that no command line can name


class Part(BaseModel, frozen=True, extra="forbid", ser_json_inf_nan="constants"):
    """It is made from a spec, a class, a function or a `functools.partial`.

    Making one from stored data runs no code. Only `load`, and the methods that say so, do.
    """

    kind: ClassVar[str] = "part"  # what messages call it
    registry: ClassVar[Mapping[str, str]] = {}  # our own by name, each as "module:Class"
    supplied: ClassVar[tuple[str, ...]] = ()  # arguments that we pass, which are no settings
    method: ClassVar[str] = ""  # that a class must have, with its parameters
    is_single: ClassVar[bool] = False  # a scenario has one at most, so its kind begins its keys

    spec: str  # as the command line names it: a registered name, or FILE.py:Name
    arguments: dict[str, Any] = {}
    code: Code | None = Field(default=None, exclude=True, repr=False)  # if it is already loaded

    @classmethod
    def of(cls, given: Self | str | Code) -> Self:
        return given if isinstance(given, cls) else cls(**cls._fields(given))

    @model_validator(mode="before")
    @classmethod
    def _from_any_form(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else cls._fields(given)

    @classmethod
    def _fields(cls, given: Any) -> dict[str, Any]:
        if isinstance(given, str):
            return {"spec": cls._checked(given)}
        if not callable(given):
            raise InputError(
                f"pass the {cls.kind}'s class, not an instance: each run makes its own"
            )
        return cls._fields_of_code(given)

    @field_validator("arguments")
    @classmethod
    def _only_data(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        stored = {name: plain(value) for name, value in arguments.items()}
        if EMPTY in stored.values():
            raise ValueError("an argument must be a number, a text, or a list of those")
        return stored

    @classmethod
    def _checked(cls, spec: str) -> str:
        if spec.endswith(".py"):
            raise InputError(f"name the {cls.kind}'s class too, as in {spec}:My{cls.kind.title()}")
        if ":" not in spec and spec.lower() not in cls.registry:
            raise unknown_name(
                cls.kind, spec, cls.registry, "give FILE.py:Name" * (not cls.registry)
            )
        return spec if ":" in spec else spec.lower()

    @classmethod
    def _fields_of_code(cls, given: Code) -> dict[str, Any]:
        code, bound = given, {}
        if isinstance(given, partial):
            code = given.func
            by_place = zip(signature(code).parameters, given.args, strict=False)
            bound = flattened(code, dict(by_place) | given.keywords)
        offered = cls._offered(code)
        # An argument is a setting if typing its value gives that value back.
        settings = {n: plain(v) for n, v in bound.items() if _survives_typing(offered, n, v)}
        others = {name: value for name, value in bound.items() if name not in settings}
        arguments = cls._defaults(code) | settings
        name = getattr(code, "__name__", type(code).__name__)
        name = name if name.isidentifier() else cls.kind
        module = sys.modules.get(getattr(code, "__module__", ""))
        file = getattr(module, "__file__", None)
        if others or not (module and file and getattr(module, name, None) is code):
            code = partial(code, **grouped(code, others)) if others else code
            arguments = {key: value for key, value in arguments.items() if key not in others}
            return {"spec": f"{NO_FILE}:{name}", "arguments": arguments, "code": code}
        for registered, place in cls.registry.items():
            if place == f"{module.__name__}:{name}":
                return {"spec": registered, "arguments": arguments}
        return {"spec": f"{Path(file).absolute()}:{name}", "arguments": arguments, "code": code}

    @classmethod
    def _offered(cls, code: Code) -> dict[str, Parameter]:
        return {name: each for name, each in parameters(code).items() if name not in cls.supplied}

    @classmethod
    def _defaults(cls, code: Code) -> dict[str, Any]:
        defaults = {name: plain(each.default) for name, each in cls._offered(code).items()}
        return {name: value for name, value in defaults.items() if value is not EMPTY}

    def __eq__(self, other: object) -> bool:
        """Code in a file is the same whether or not it is loaded yet."""
        if type(other) is not type(self) or not isinstance(other, Part):
            return NotImplemented
        same_code = bool(self.file) or self.code == other.code
        return same_code and (self.spec, self.arguments) == (other.spec, other.arguments)

    def __hash__(self) -> int:
        return hash((self.spec, *sorted(self.arguments.items())))

    def __getstate__(self) -> dict[Any, Any]:
        """Another process loads code from its file, since it may not be able to import it."""
        state = super().__getstate__()
        if self.file and getattr(self.code, "__module__", None) != "__main__":
            check_not_running(self.file)  # or each process would start another
            state["__dict__"] = state["__dict__"] | {"code": None}
        return state

    @property
    def name(self) -> str:
        """What reports call it."""
        return self.spec.rpartition(":")[2]

    @property
    def prefix(self) -> str:
        """What the keys of its settings begin with."""
        return self.kind if self.is_single else self.name

    @property
    def is_registered(self) -> bool:
        return ":" not in self.spec

    @property
    def file(self) -> Path | None:
        """The user's file that holds it, if one does."""
        path = self.spec.rpartition(":")[0]
        return None if path in ("", NO_FILE) else Path(path)

    def with_absolute_path(self) -> Self:
        """The same part, as a process in another folder must name it."""
        spec = f"{self.file.absolute()}:{self.name}" if self.file else self.spec
        return self.model_copy(update={"spec": spec})

    def load(self) -> Code:
        """The class or the function. A user's file is run."""
        if self.code:
            return self.code
        if self.is_registered:
            return resolve_name(self.registry[self._checked(self.spec)])
        if not self.file:
            raise InputError(f"put the file of {self.name} in the place of {NO_FILE}")
        found = {name: v for name, v in vars(load_script(self.file)).items() if callable(v)}
        if self.name not in found:
            raise unknown_name(self.kind, self.name, found, f"{self.file} does not define it")
        return found[self.name]

    def check(self) -> None:
        """Loads it, and refuses what cannot run."""
        code = self.load()
        if isinstance(code, type) and not hasattr(code, self.method.partition("(")[0]):
            raise InputError(f"{self.name} is no {self.kind}: it needs {self.method}")

    def defaults(self) -> dict[str, Any]:
        """Loads it, and gives its code's own value for each setting that has one."""
        return self._defaults(self.load())

    def resolved(self) -> Self:
        """Loads it, and gives every setting that has no value yet its default."""
        return self.model_copy(update={"arguments": self.defaults() | self.arguments})

    def meaning(self, name: str) -> str:
        """Loads it."""
        return parameters(self.load()).get(name, Parameter()).meaning

    def with_arguments(self, changes: Mapping[str, object]) -> Self:
        """Loads it, and checks each value, which may be given as text."""
        offered, arguments = self._offered(self.load()), dict(self.resolved().arguments)
        names = {folded(name): name for name in offered}
        for given, value in changes.items():
            name = names.get(folded(given), given)
            key = f"{self.prefix}.{name}"
            if not (parameter := offered.get(name) or offered.get(ANY_KEYWORD)):
                keys = [f"{self.prefix}.{name}" for name in offered]
                raise unknown_name("setting", key, keys, f"{self.name} has none" * (not keys))
            arguments[name] = plain(parameter.typed(value, key))
            if arguments[name] is EMPTY:
                raise InputError(f"{key} takes an object, so only a partial in Python can set it")
        changed = self.model_copy(update={"arguments": arguments})
        changed.keywords()
        return changed

    def keywords(self) -> dict[str, Any]:
        """Loads it, and gives the arguments as its code takes them."""
        code = self.load()
        declared = parameters(code)
        values = {
            name: declared.get(name, Parameter()).typed(value, f"{self.prefix}.{name}")
            for name, value in self.arguments.items()
            if name not in declared
            or plain(declared[name].default) != value
            or declared[name].group
        }
        try:
            return grouped(code, values)
        except Exception as error:
            raise InputError(f"{self.name}: {describe(error)}") from error

    def build(self, *first: Any, **supplied: Any) -> Any:
        """Loads it, and calls it with its arguments and those of `supplied` that it names."""
        code = self.load()
        keywords = self.keywords() | {n: v for n, v in supplied.items() if n in parameters(code)}
        for name, parameter in list(parameters(code).items())[len(first) :]:
            if parameter.default is EMPTY and name not in (*keywords, ANY_KEYWORD):
                raise InputError(f"{self.kind} {self.name} needs a value for its argument {name}")
        try:
            return code(*first, **keywords)
        except (Exception, SystemExit) as error:
            problem = f"{self.kind} {self.name} could not be built: {describe(error)}"
            raise InputError(problem) from error


def _survives_typing(offered: Mapping[str, Parameter], name: str, value: object) -> bool:
    parameter = offered.get(name) or offered.get(ANY_KEYWORD)
    with suppress(InputError):
        if parameter and plain(value) is not EMPTY:
            return bool(parameter.typed(setting_text(plain(value)), name) == value)
    return False
