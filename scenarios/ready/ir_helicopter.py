"""A helicopter in infrared, low over trees and among clouds."""

from simpy import Environment

from scenarios.families import Process, World, infrared_camera, jolts, vary, waver
from testbed import Background, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.35, 3.5),
            "target.speed": (0.2, 3),
            "background.clouds": (0.3, 2),
            "camera.shake": (0.1, 4),
        },
        plus={
            "target.y": (-15, 30),
            "target.yaw": (-180, 180),
            "target.contrast": (-0.3, 0.2),
            "background.gradient": (-60, 40),
        },
    )
    vary(world, times={"target.size": (0.6, 1.6)}, plus={"target.yaw": (-55, 55)}, over=10)
    waver(
        env,
        world,
        1.5,
        times={"target.contrast": (0.85, 1.15), "target.speed": (0.3, 2.5)},
        plus={"target.heading": (-6, 6)},
    )
    yield from jolts(env, world, shake=2)


scenario = Scenario(
    target=Target(
        model="helicopter", tag="centre", size=13, contrast=0.7, speed=9, roam=45, heading_spread=5
    ),
    background=Background(scenery="trees", sky=100, clouds=12, gradient=-40, horizon=1.2, pan=0),
    camera=infrared_camera(fixed_pattern=0.15, shake=0.2),
    script=family,
)
