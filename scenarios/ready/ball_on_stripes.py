"""A ball starts before still stripes, and crosses them at 6 px a frame."""

from simpy import Environment

from scenarios.families import Process, World, vary
from testbed import Background, Camera, Clock, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world, times={"target.size": (0.9, 1.2)}, plus={"target.x": (-2, 2), "target.y": (-24, 24)}
    )
    vary(world, plus={"target.x": (85, 105), "target.y": (70, 90)}, over=2 / 3)
    yield env.timeout(0)


scenario = Scenario(
    target=Target(
        model="ball",
        tag="centre",
        colour="silver",
        glint=0,
        size=12,
        speed=0,
        roam=1,
        contrast=0.7,
        x=55,
        y=-45,
    ),
    background=Background(scenery="room", room_spread=0),
    camera=Camera(spectrum="grey", noise=1),
    clock=Clock(frames=20),
    script=family,
)
