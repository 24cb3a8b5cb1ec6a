"""For scripts whose seeds vary a scenario about its settings, so that `--set` still moves it."""

from collections.abc import Callable, Generator, Mapping

import numpy as np
from simpy import Environment, Event

from testbed.model.scenario import Scenario
from testbed.model.settings.camera import Camera
from testbed.world.script import World

__all__ = ["Process", "World", "infrared_camera", "jolts", "vary", "waver"]

Process = Generator[Event]
Ranges = Mapping[str, tuple[float, float]]


def vary(
    world: World, times: Ranges | None = None, plus: Ranges | None = None, over: float = 0
) -> None:
    """Multiply some settings by a factor, drawn evenly in its logarithm, and add to others."""
    world.set(_drawn(world.rng, world.get, times or {}, plus or {}), over)


def waver(
    env: Environment, world: World, every: float,
    times: Ranges | None = None, plus: Ranges | None = None,
) -> None:  # fmt: skip
    """From now on, `vary` about the settings as they stand, at gaps of about so many seconds."""
    usual = {key: world.get(key) for key in [*(times or {}), *(plus or {})]}

    def wavering() -> Process:
        while True:
            seconds = round(every * world.rng.uniform(0.5, 1.5), 2)
            world.set(_drawn(world.rng, usual.__getitem__, times or {}, plus or {}), seconds)
            yield env.timeout(seconds)

    env.process(wavering())


def jolts(env: Environment, world: World, shake: float) -> Process:
    """Every few seconds the operator corrects the aim, with a shake of about so many pixels."""
    calm = world.get("camera.shake")
    while True:
        yield env.timeout(world.rng.uniform(2, 8))
        worst = round(calm + shake * world.rng.exponential(), 1)
        world.set({"camera.shake": _allowed("camera.shake", worst)}, over=0.2)
        yield env.timeout(0.2)
        world.set({"camera.shake": calm}, over=0.4)


def infrared_camera(**settings: float) -> Camera:
    """The one camera that the `ir-` families were set from."""
    return Camera(
        width=320, height=256, spectrum="infrared", blur=0.6, noise=0.3, auto_gain=0.8,
        compression=25, keyframes=128, **settings,
    )  # fmt: skip


def _drawn(
    rng: np.random.Generator, usual: Callable[[str], float], times: Ranges, plus: Ranges
) -> dict[str, float]:
    drawn = {key: usual(key) * np.exp(rng.uniform(*np.log(ends))) for key, ends in times.items()}
    drawn |= {key: usual(key) + rng.uniform(*ends) for key, ends in plus.items()}
    return {key: _allowed(key, float(f"{value:.4g}")) for key, value in drawn.items()}


def _allowed(key: str, value: float) -> float:
    """The nearest in the setting's range, since a user may have set it near an end."""
    section, _, name = key.partition(".")
    for bound in type(getattr(Scenario(), section)).model_fields[name].metadata:
        value = min(max(value, getattr(bound, "ge", -np.inf)), getattr(bound, "le", np.inf))
    return value
