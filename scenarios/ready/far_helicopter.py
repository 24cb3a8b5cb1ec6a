"""A helicopter of 10 to 150 px that turns and nears, followed by hand."""

from simpy import Environment

from scenarios.families import Process, World, jolts, vary
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.2, 2.2),
            "target.speed": (0.4, 1.6),
            "background.clouds": (0.2, 2),
        },
        plus={
            "target.yaw": (-180, 180),
            "target.contrast": (-0.3, 0),
            "background.sun_azimuth": (-180, 180),
        },
    )
    vary(
        world,
        times={"target.size": (0.5, 2)},
        plus={"target.yaw": (-90, 90), "target.roll": (-20, 20)},
        over=10,
    )
    yield from jolts(env, world, shake=5)


scenario = Scenario(
    target=Target(model="helicopter", tag="centre", size=75, speed=16, roam=55),
    background=Background(colour="#93939b", sky=135, clouds=1.5, pan=30),
    camera=Camera(width=640, height=512, noise=1, shake=1.2, compression=22, keyframes=128),
    script=family,
)
