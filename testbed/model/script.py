"""A script as a value."""

from collections.abc import Mapping
from typing import Self

from rbfcore.errors import InputError
from testbed.parts.part import Part


class ScriptPart(Part, frozen=True):
    """A SimPy process, `script(env, world)`, or a class with such a method `run`."""

    kind = "script"
    supplied = ("env", "world")

    @classmethod
    def _checked(cls, spec: str) -> str:
        if spec.endswith(".py"):
            raise InputError(f"name the script's function too, as in {spec}:my_script")
        return super()._checked(spec)

    def check(self) -> None:
        """Loads it, and refuses what cannot run."""
        code = self.load()
        if isinstance(code, type) and not hasattr(code, "run"):
            raise InputError(f"{self.name} is no script: it needs run(env, world)")

    def with_arguments(self, changes: Mapping[str, object]) -> Self:
        try:
            return super().with_arguments(changes)
        except InputError as error:  # a scenario has one script, so its keys don't name it
            raise InputError(str(error).replace(f"{self.name}.", "script.")) from error
