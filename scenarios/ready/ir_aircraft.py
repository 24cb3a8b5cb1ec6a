"""A distant aircraft in infrared, among clouds and over trees, through a fixed grain."""

from simpy import Environment

from scenarios.families import Process, World, infrared_camera, jolts, vary
from testbed import Background, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.4, 2),
            "target.speed": (0.4, 2),
            "camera.fixed_pattern": (0.6, 12),
            "background.clouds": (0.1, 1.5),
        },
        plus={"target.y": (-50, 20), "target.yaw": (-60, 60), "target.contrast": (-0.3, 0.2)},
    )
    vary(world, times={"target.size": (0.8, 1.25)}, plus={"target.yaw": (-40, 40)}, over=10)
    yield from jolts(env, world, shake=1.2)


scenario = Scenario(
    target=Target(
        model="airliner", tag="centre", size=18, contrast=0.6, speed=15, roam=50, heading_spread=5
    ),
    background=Background(scenery="trees", sky=80, clouds=5.0, horizon=1.2, pan=0),
    camera=infrared_camera(fixed_pattern=0.15),
    script=family,
)
