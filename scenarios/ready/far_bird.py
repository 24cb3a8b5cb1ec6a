"""A faint bird of a few pixels, which flaps and wheels on a blue sky."""

from simpy import Environment

from scenarios.families import Process, World, jolts, vary
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.8, 1.3),
            "target.speed": (0.3, 3.5),
            "background.clouds": (0.2, 3),
        },
        plus={"target.yaw": (-180, 180), "target.contrast": (-0.4, 0)},
    )
    vary(world, plus={"target.yaw": (-120, 120), "target.roll": (-30, 30)}, over=10)
    yield from jolts(env, world, shake=1)


scenario = Scenario(
    target=Target(model="bird", tag="centre", colour="#404040", size=6, speed=24, roam=130),
    background=Background(sky=135, clouds=0.7, pan=5),
    camera=Camera(width=640, height=512, noise=1, shake=0.15, compression=22, keyframes=128),
    script=family,
)
