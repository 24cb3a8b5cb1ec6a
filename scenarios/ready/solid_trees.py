"""A solid turboprop turns side on, low before trees."""

from testbed import Background, Scenario, Target

scenario = Scenario(
    target=Target(model="turboprop", yaw=60, tilt_rate=6, y=30),
    background=Background(scenery="trees", clouds=4, pan=120),
)
