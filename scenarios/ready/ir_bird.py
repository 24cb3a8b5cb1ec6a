"""A bird of a few pixels in infrared, near the tops of trees."""

from simpy import Environment

from scenarios.families import Process, World, infrared_camera, vary
from testbed import Background, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.8, 1.25),
            "target.speed": (0.4, 2.2),
            "camera.fixed_pattern": (0.2, 2.5),
            "background.clouds": (0.1, 2),
        },
        plus={"target.y": (-60, 10), "target.yaw": (-90, 90), "target.contrast": (-0.3, 0.2)},
    )
    vary(world, plus={"target.yaw": (-60, 60)}, over=10)
    yield env.timeout(0)


scenario = Scenario(
    target=Target(model="bird", tag="centre", size=3.5, contrast=0.75, speed=13, roam=50),
    background=Background(scenery="trees", sky=80, clouds=1.7, horizon=1.15, pan=0),
    camera=infrared_camera(fixed_pattern=0.3),
    script=family,
)
