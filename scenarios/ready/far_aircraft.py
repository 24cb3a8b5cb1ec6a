"""An aircraft of 6 to 80 px on sky and cloud, followed by hand."""

from simpy import Environment

from scenarios.families import Process, World, jolts, vary
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.3, 3.5),
            "target.speed": (0.5, 2),
            "background.clouds": (0.2, 2),
            "background.pan": (0.3, 1.5),
        },
        plus={
            "target.yaw": (-60, 60),
            "target.contrast": (-0.2, 0.2),
            "background.sun_azimuth": (-180, 180),
        },
    )
    vary(
        world,
        times={"target.size": (0.7, 1.4)},
        plus={"target.yaw": (-30, 30), "target.roll": (-20, 20)},
        over=10,
    )
    yield from jolts(env, world, shake=1.2)


scenario = Scenario(
    target=Target(
        model="turboprop",
        tag="centre",
        colour="slategray",
        size=26,
        contrast=0.8,
        speed=24,
        roam=110,
    ),
    background=Background(sky=135, clouds=1.5, pan=30),
    camera=Camera(width=640, height=512, noise=1, shake=1.2, compression=22, keyframes=128),
    script=family,
)
