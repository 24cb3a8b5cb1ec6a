"""A distant aircraft in infrared, among clouds and over trees, through a fixed grain."""

from simpy import Environment

from scenarios.families import Process, World, infrared_camera, jolts, vary, waver
from testbed import Background, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.35, 2),
            "target.speed": (0.3, 2),
            "camera.fixed_pattern": (1.5, 20),
            "background.clouds": (0.15, 1.6),
        },
        plus={
            "target.y": (-45, 10),
            "target.yaw": (-90, 90),
            "target.contrast": (-0.3, 0.2),
            "background.gradient": (-40, 60),
        },
    )
    vary(
        world,
        times={"target.size": (0.75, 1.35)},
        plus={"target.yaw": (-45, 45), "target.roll": (-10, 10)},
        over=10,
    )
    waver(env, world, 1, times={"target.contrast": (0.88, 1.12)}, plus={"target.heading": (-4, 4)})
    yield from jolts(env, world, shake=2)


scenario = Scenario(
    target=Target(
        model="airliner", tag="centre", size=18, contrast=0.65, speed=15, roam=75, heading_spread=5
    ),
    background=Background(scenery="trees", sky=80, clouds=12, gradient=-20, horizon=1.35, pan=0),
    camera=infrared_camera(fixed_pattern=0.13),
    script=family,
)
