"""A user's effect: a function of a whole picture, or a class with such an `apply`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rbfcore.errors import InputError
from testbed.effects.base import Draw, Effect, Setup, Shot, Stage
from testbed.effects.filtering import from_whole, luma
from testbed.parts.loading import describe
from testbed.parts.parameters import ANY_KEYWORD, EMPTY, Parameter, parameters
from testbed.parts.part import Part

_GIVEN = ("time", "rng", "frame")


class EffectPart(Part, frozen=True):
    kind = "effect"
    supplied = ("image", *_GIVEN)
    method = "apply(image, time, rng)"


class UsersEffect(Effect):
    """It gets each channel as a picture of its own, unless it sets `colour = True`."""

    stage = Stage.LIGHT

    def __init__(self, setup: Setup, part: EffectPart) -> None:
        super().__init__(setup)
        self._part, self._arguments = part, part.arguments
        self._declared = parameters(part.load())
        self._build(part)

    def over(self, draw: Draw, shot: Shot) -> Draw:
        return from_whole(draw, self.setup.shape, partial(self._changed, shot=shot))

    def _build(self, part: EffectPart) -> None:
        owner = part.load()
        if isinstance(owner, type):
            owner = part.build(rng=self.setup.stream(f"effect {part.name}"))
            code, keywords = owner.apply, {}
        else:
            code, keywords = owner, part.keywords()
        self._call: Callable[..., Any] = partial(code, **keywords)
        self._colour = getattr(owner, "colour", False)
        declared = list(parameters(code).items())[1:]
        needed = [
            n for n, p in declared if p.default is EMPTY and n not in (ANY_KEYWORD, *keywords)
        ]
        by_name = {name: name for name, _ in declared if name in _GIVEN}
        self._takes = dict(zip(needed, _GIVEN[:2], strict=False)) | by_name

    def _follow_script(self, time: float) -> None:
        part, now = self._part, {}
        for name, first in part.arguments.items():
            now[name] = value = self.setup.value(f"{part.name}.{name}", time)
            is_count = self._declared.get(name, Parameter()).annotation is int
            if isinstance(first, int) and value != first and (is_count or value % 1 == 0):
                now[name] = type(first)(round(value))
            elif value == first:
                now[name] = first
        if now != self._arguments:
            self._build(part.model_copy(update={"arguments": now}))
            self._arguments = now

    def _changed(self, pixels: np.ndarray, shot: Shot) -> np.ndarray:
        self._follow_script(shot.time)
        if not self._colour:
            planes = np.moveaxis(pixels, 2, 0)
            return np.dstack([self._applied(np.ascontiguousarray(each), shot) for each in planes])
        if pixels.shape[2] == 3:
            return self._applied(pixels, shot)
        return luma(self._applied(pixels.repeat(3, axis=2), shot))

    def _applied(self, image: np.ndarray, shot: Shot) -> np.ndarray:
        rng = self.setup.stream(f"effect {self._part.name} {shot.number} {shot.field}")
        given = {"time": shot.time, "rng": rng, "frame": shot.number}
        whose = f"effect {self._part.name}, at frame {shot.number},"
        try:
            answer = self._call(image, **{name: given[it] for name, it in self._takes.items()})
            pixels = np.asarray(answer)
        except (Exception, SystemExit) as error:
            raise InputError(f"{whose} failed: {describe(error)}") from error
        if pixels.dtype.kind not in "biuf":
            got = f"an array of {pixels.dtype}" if pixels is answer else type(answer).__name__
            raise InputError(f"{whose} must return the picture, not {got.removesuffix('Type')}")
        if pixels.shape != image.shape:
            raise InputError(f"{whose} returned the shape {pixels.shape}, not {image.shape}")
        with np.errstate(over="ignore"):
            pixels = pixels.astype(np.float32, "C")
        if not np.isfinite(pixels).all():
            raise InputError(f"{whose} returned NaN or infinity")
        return pixels
