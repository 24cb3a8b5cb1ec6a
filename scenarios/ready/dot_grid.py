"""One dot of a shaking grid, whose steps are under half of its spacing."""

from testbed import Background, Camera, Clock, Decoy, Scenario, Target

scenario = Scenario(
    target=Target(model="ball", tag="centre", colour="black", glint=0, size=8, speed=200, roam=8.5),
    decoy=Decoy(crowd=80, layout="grid", spacing=2),
    background=Background(scenery="plain", sky=205),
    camera=Camera(width=320, height=240, spectrum="grey", noise=1),
    clock=Clock(frames=60),
)
