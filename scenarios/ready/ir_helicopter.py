"""A helicopter in infrared, low over trees and among clouds."""

from simpy import Environment

from scenarios.families import Process, World, infrared_camera, jolts, vary
from testbed import Background, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.4, 3.5),
            "target.speed": (0.3, 3),
            "background.clouds": (0.2, 2),
            "camera.shake": (0.1, 3),
        },
        plus={"target.y": (0, 45), "target.yaw": (-180, 180), "target.contrast": (-0.3, 0.2)},
    )
    vary(world, times={"target.size": (0.6, 1.6)}, plus={"target.yaw": (-70, 70)}, over=10)
    yield from jolts(env, world, shake=2)


scenario = Scenario(
    target=Target(
        model="helicopter", tag="centre", size=16, contrast=0.65, speed=9, roam=45, heading_spread=5
    ),
    background=Background(scenery="trees", sky=80, clouds=2.7, horizon=1.15, pan=0),
    camera=infrared_camera(fixed_pattern=0.15, shake=0.2),
    script=family,
)
