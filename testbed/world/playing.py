"""Plays a scenario's script into a timeline, and stops one that would never end."""

import inspect
import math
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import simpy
from simpy.events import NORMAL

from rbfcore.errors import InputError
from testbed.model.directing import ScriptPart
from testbed.model.scenario import Scenario
from testbed.model.streams import stream
from testbed.model.timeline import DRIFT, Timeline
from testbed.parts.loading import describe
from testbed.parts.parameters import signature
from testbed.world.script import World

MAX_STEPS = 200_000  # of SimPy's, in all
MAX_STEPS_AT_ONCE = 30_000
MAX_SECONDS = 10.0  # of real time, from one yield to the next
_ADVICE = "wait with `yield env.timeout(SECONDS)`"


def play(scenario: Scenario, seed: int, end: float) -> Timeline:
    """What happens up to `end` seconds."""
    settings, script = scenario.world_settings(), scenario.script
    if script is None:
        return Timeline(settings)
    env = _Environment()
    world = World(env, scenario, stream(seed, "script"))
    try:
        with chdir("."), env.watched():
            _start(script, env, world)
            env.run_to(end + DRIFT)
    except (Exception, SystemExit) as error:
        cause = describe(env.original(error))
        raise InputError(f"script {script.name}, at {env.now:g} s: {cause}") from error
    return Timeline(settings, tuple(world.events))


def _start(script: ScriptPart, env: _Environment, world: World) -> None:
    code = script.load()
    code, keywords = (
        (script.build().run, {}) if isinstance(code, type) else (code, script.keywords())
    )
    try:
        signature(code).bind(env, world, **keywords)
    except TypeError as error:
        raise InputError(
            f"it must take (env, world), and any other argument needs a default or a value: {error}"
        ) from None
    process = code(env, world, **keywords)
    if inspect.isgenerator(process):
        env.process(process)
    elif not env.started:
        if inspect.iscoroutine(process):
            process.close()  # or Python would warn of it too
        place = getattr(code, "__code__", None)
        line = f" ({Path(place.co_filename).name}, line {place.co_firstlineno})" if place else ""
        raise InputError(f"it never yields time: {_ADVICE}{line}")


class _Environment(simpy.Environment):
    def __init__(self) -> None:
        super().__init__()
        self.started = False
        self._is_failing = False
        self._failure: BaseException | None = None
        self._deadline = time.monotonic() + MAX_SECONDS
        self._refusal = ""
        self._generators: dict[simpy.Event | None, Any] = {}  # by the process that runs it

    def process(self, generator: Generator[Any, Any, Any]) -> simpy.Process:
        self.started = True
        process = simpy.Process(self, generator)
        self._generators[process] = generator
        process.callbacks.append(self._note_failure)
        return process

    def schedule(self, event: simpy.Event, priority: Any = NORMAL, delay: float = 0) -> None:
        if math.isnan(delay):  # SimPy would take it, and lose the order of its events
            raise InputError("a timeout cannot be NaN")
        super().schedule(event, priority, delay)

    def run_to(self, end: float) -> None:
        steps = at_once = 0
        while self.peek() <= end:
            steps, at_once = steps + 1, at_once + 1 if self.peek() == self.now else 0
            if at_once > MAX_STEPS_AT_ONCE:
                self._refusal = f"it never yields time: {_ADVICE}"
            elif steps > MAX_STEPS:
                self._refusal = f"it is over the limit of {MAX_STEPS:,} steps"
            self._deadline, self._is_failing = time.monotonic() + MAX_SECONDS, False
            self.step()

    def original(self, error: BaseException) -> BaseException:
        """SimPy raises copies, which have lost the line, and some exceptions can't be copied."""
        # Only a yield that SimPy refuses leaves a process both active and suspended.
        if frame := getattr(self._generators.get(self.active_process), "gi_frame", None):
            place = f"{Path(frame.f_code.co_filename).name}, line {frame.f_lineno}"
            return InputError(
                f"it yields what is no SimPy event: {_ADVICE}, start a process with "
                f"env.process, and call the world's methods with no yield ({place})"
            )
        if self._is_failing and self._failure:
            error = self._failure
        while (cause := error.__cause__) and (type(cause), cause.args) == (type(error), error.args):
            error = cause
        return error

    @contextmanager
    def watched(self) -> Iterator[None]:
        """A refusal is raised in the script's own code, which may never return, at its line."""

        def on_call(frame: FrameType, *_: object) -> Any:
            package = frame.f_globals.get("__name__", "").partition(".")[0]
            return None if package in ("simpy", "testbed", "contextlib") else on_line

        def on_line(*_: object) -> Any:
            if time.monotonic() > self._deadline:
                raise InputError(f"it never yields time, after {MAX_SECONDS:g} s: {_ADVICE}")
            if self._refusal:
                raise InputError(self._refusal)
            return on_line

        earlier = sys.gettrace()
        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(earlier)

    def _note_failure(self, process: simpy.Event) -> None:
        del self._generators[process]
        self._is_failing = not process.ok
        if self._is_failing and isinstance(error := process.value, BaseException):
            self._failure = error if error.__traceback__ else self._failure
