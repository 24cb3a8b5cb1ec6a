"""A small ball starts on a ruler, and drifts off it."""

from simpy import Environment

from scenarios.families import Process, World, vary
from testbed import Background, Camera, Clock, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world, times={"target.size": (0.9, 1.2)}, plus={"target.x": (-2, 2), "target.y": (-24, 24)}
    )
    vary(world, plus={"target.x": (25, 45), "target.y": (25, 35)}, over=1)
    yield env.timeout(0)


scenario = Scenario(
    target=Target(
        model="ball", tag="centre", colour="silver", glint=0, size=9, speed=0, roam=1, x=58, y=-30
    ),
    background=Background(scenery="room", room_spread=0),
    camera=Camera(spectrum="grey", noise=1),
    clock=Clock(frames=30),
    script=family,
)
