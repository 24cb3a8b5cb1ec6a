"""A mount that points the camera by one tracker's answers."""

import cmath
import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rbfcore.errors import InputError
from testbed.model.directing import ControllerPart
from testbed.model.scenario import Scenario
from testbed.parts.loading import describe
from testbed.parts.parameters import parameters

_SAME_INSTANT = 1e-9  # seconds
_FARTHEST_MOVE = 1e6  # pixels

# From an answer's offset, or None where it is lost, and its time, to a move. Both are x + iy.
Control = Callable[[complex | None, float], complex | None]


class Servo:
    """`pointing` has a row for each frame: the pixels by which the camera is turned in it."""

    def __init__(self, scenario: Scenario, shape: tuple[int, int]) -> None:
        if scenario.controller and scenario.mount.gain:
            raise InputError("a controller takes the place of mount.gain: leave that at 0")
        self._mount, self.period = scenario.mount, 1 / scenario.clock.fps
        self.pointing = np.zeros((scenario.clock.frames, 2))
        self.pointed = 0  # the last frame whose row is filled
        self._centre = complex(shape[1] - 1, shape[0] - 1) / 2
        self._control = _users(scenario.controller) if scenario.controller else self._proportional
        self._commands: deque[tuple[float, complex]] = deque()  # when each lands, and its move
        self._place = self._goal = self._step = self._last_move = 0j

    def answer(self, x: float, y: float, ready: float) -> None:
        """A tracker's answer is out. It is NaN where the tag is lost."""
        move = self._control(None if math.isnan(x) else complex(x, y) - self._centre, ready)
        if move is None and self._mount.when_lost == "coast":
            move = self._last_move
        if move is not None:
            self._commands.append((ready + self._mount.delay, move))
            self._last_move = move

    def turn(self, frame: int) -> None:
        """Point the camera for this frame, by the commands that landed before its time."""
        landed = []
        while self._commands and self._commands[0][0] < frame * self.period - _SAME_INSTANT:
            landed.append(self._commands.popleft()[1])
        if landed:  # from where it is, so that a limit winds nothing up
            self._goal = self._place + sum(landed)
        self._step = self._limited(self._goal - self._place)
        self._place += self._step
        self.pointing[frame], self.pointed = (self._place.real, self._place.imag), frame

    def _proportional(self, offset: complex | None, _: float) -> complex | None:
        return None if offset is None else self._mount.gain * offset

    def _limited(self, step: complex) -> complex:
        if self._mount.max_acceleration:
            change = _at_most(step - self._step, self._mount.max_acceleration * self.period**2)
            step = self._step + change
        return _at_most(step, self._mount.max_rate * self.period) if self._mount.max_rate else step


def _at_most(vector: complex, length: float) -> complex:
    return vector if abs(vector) <= length else vector * length / abs(vector)


def _users(part: ControllerPart) -> Control:
    code = part.load()
    update: Any = (
        part.build().update if isinstance(code, type) else partial(code, **part.keywords())
    )
    takes_time = "time" in parameters(getattr(code, "update", code))

    def control(offset: complex | None, time: float) -> complex | None:
        whose = f"controller {part.name}, at {time:.3f} s,"
        given = None if offset is None else np.array([offset.real, offset.imag])
        try:
            answer = update(given, time=time) if takes_time else update(given)
        except (Exception, SystemExit) as error:
            raise InputError(f"{whose} failed: {describe(error)}") from error
        if answer is None:
            return None
        try:
            x, y = np.asarray(answer, float).tolist()
            if cmath.isfinite(move := complex(x, y)) and abs(move) < _FARTHEST_MOVE:
                return move
        except TypeError, ValueError, OverflowError:
            pass
        shown = " ".join(repr(answer).split())[:60]
        raise InputError(
            f"{whose} returned {shown}: it must give a move (x, y) in pixels, "
            f"of less than {_FARTHEST_MOVE:,.0f}, or None"
        )

    return control
