"""One bright spot among many like it, which mill about."""

from testbed import Background, Camera, Clock, Decoy, Scenario, Target

scenario = Scenario(
    target=Target(model="ball", tag="centre", glint=0, size=5, speed=45, roam=8),
    decoy=Decoy(crowd=250, spacing=3.5, stir=0.55),
    background=Background(scenery="plain", sky=30),
    camera=Camera(width=320, height=240, spectrum="infrared", blur=1.4, noise=2.3),
    clock=Clock(frames=60),
)
