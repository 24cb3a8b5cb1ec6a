"""A small ball that crosses a cluttered room at 25 to 60 px a frame."""

from simpy import Environment

from scenarios.families import Process, World, vary
from testbed import Background, Camera, Clock, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.7, 1.4),
            "target.speed": (0.8, 1.9),
            "background.photo_contrast": (0.15, 1),
        },
        plus={"target.y": (-90, 90)},
    )
    yield env.timeout(0)


scenario = Scenario(
    target=Target(model="ball", tag="centre", colour="darkred", size=14, speed=1000, roam=240),
    background=Background(scenery="room"),
    camera=Camera(motion_blur=0.1, noise=1.5, compression=23, keyframes=128),
    clock=Clock(frames=20),
    script=family,
)
