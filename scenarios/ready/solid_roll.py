"""A solid glider rolls about its nose."""

from testbed import Background, Scenario, Target

scenario = Scenario(
    target=Target(model="glider", yaw=25, roll_rate=30),
    background=Background(clouds=4),
)
