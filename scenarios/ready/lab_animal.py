"""An animal seen from above, which walks and turns beside another."""

from simpy import Environment

from scenarios.families import World, vary, waver
from testbed import Background, Camera, Decoy, Scenario, Target


def family(env: Environment, world: World) -> None:
    vary(world, times={"target.size": (0.7, 1.3), "target.speed": (0.7, 1.4)})
    waver(
        env, world, 0.8, times={"target.speed": (0.2, 4.5)}, plus={"target.turn_rate": (-110, 110)}
    )


scenario = Scenario(
    target=Target(
        model="bird",
        colour="#383838",
        size=80,
        roll=90,
        beat=0.1,
        elevation=0,
        speed=45,
        roam=120,
        heading_spread=180,
    ),
    background=Background(scenery="plain", sky=190),
    decoy=Decoy(strength=1, distance=70),
    camera=Camera(spectrum="grey", noise=1.5, compression=23, keyframes=128),
    script=family,
)
