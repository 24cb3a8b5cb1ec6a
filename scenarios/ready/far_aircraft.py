"""An aircraft of 6 to 80 px on sky and cloud, followed by hand."""

from simpy import Environment

from scenarios.families import Process, World, jolts, vary, waver
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.25, 3.5),
            "target.speed": (0.4, 2),
            "background.clouds": (0.15, 3),
            "background.pan": (0.3, 1.5),
        },
        plus={
            "target.yaw": (-90, 90),
            "target.contrast": (-0.45, 0.05),
            "background.sun_azimuth": (-180, 180),
            "background.gradient": (-30, 30),
        },
    )
    vary(
        world,
        times={"target.size": (0.55, 1.8)},
        plus={"target.yaw": (-60, 60), "target.roll": (-40, 40)},
        over=10,
    )
    waver(
        env,
        world,
        1.5,
        times={"target.contrast": (0.7, 1.25), "target.speed": (0.6, 1.5)},
        plus={"target.heading": (-15, 15)},
    )
    yield from jolts(env, world, shake=2.4)


scenario = Scenario(
    target=Target(
        model="turboprop", tag="centre", colour="gray", trim="#303030", size=28, speed=34, roam=190
    ),
    background=Background(sky=125, clouds=2, gradient=25, pan=30),
    camera=Camera(
        width=640, height=512, blur=0.5, noise=1, compression=22, keyframes=128, shake=1.2
    ),
    script=family,
)
