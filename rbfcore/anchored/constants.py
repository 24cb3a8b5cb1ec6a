"""The constants of the anchored tracker that were fitted to data, with the range searched for each.

`python -m scenarios.fitting` fits them. A size is the figure's, and a cost is in log odds.
"""

from dataclasses import dataclass, field
from typing import Any


def fitted(value: float, low: float, high: float) -> Any:
    return field(default=value, metadata={"range": (low, high)})


@dataclass(frozen=True, slots=True)
class Constants:
    # The figure
    size_scale: float = fitted(1.15, 0.9, 1.5)  # its size, over that of its corners
    roundness: float = fitted(0.45, 0.1, 1.2)  # how much a spot is preferred to a bar, as a power
    extent: float = fitted(1.75, 1.1, 2.2)  # deviation of a template's weights, in sizes
    own_hue: float = fitted(1.16, 0.8, 1.8)  # saturation, over its ground's, at which colour counts
    least_radius: float = fitted(24.0, 12.0, 44.0)  # of an anchor, px
    spot_focus: float = fitted(0.195, 0.11, 0.3)  # share of it at which a spot's points weigh half
    corner_focus: float = fitted(0.22, 0.12, 0.35)
    tip_share: float = fitted(1.35, 0.5, 2.0)  # of the last shift that a corner's very tip asks for
    plain_below: float = fitted(0.12, 0.04, 0.3)  # share of a circle about it that is not plain

    # Likeness
    contrast_share: float = fitted(0.53, 0.1, 1.0)  # 0 is a correlation; 1 minds contrast fully
    template_rate: float = fitted(0.26, 0.05, 0.5)
    mark_share: float = fitted(0.32, 0.05, 0.6)  # of the mark's template in the recent one
    round_share: float = fitted(1.21, 0.7, 1.5)  # the round template's contrast, over the mark's
    ground_slack: float = fitted(0.42, 0.03, 1.0)  # squared change that halves the ground's share
    parting_change: float = fitted(0.032, 0.02, 0.2)  # at the mark, over the variance around it
    vouch_below: float = fitted(0.16, 0.13, 0.3)  # misfit under which the pin speaks for a place
    rigid_below: float = fitted(0.055, 0.045, 0.1)  # and under which it tells a change of light

    # The body
    clean_below: float = fitted(0.012, 0.005, 0.025)  # misfit under which no ground is passing
    spoilt_above: float = fitted(0.04, 0.02, 0.06)  # and over which it may be pulling the pin
    least_grip: float = fitted(0.06, 0.03, 0.15)
    rigid_tightness: float = fitted(0.84, 0.8, 0.88)

    # The odds of a sighting
    evidence: float = fitted(9.7, 5.0, 20.0)  # for each unit of likeness
    least_likeness: float = fitted(0.12, 0.05, 0.4)  # that is worth anything, on a plain ground
    clutter: float = fitted(0.8, 0.3, 3.0)  # how the likeness of its surroundings raises that
    fit: float = fitted(0.73, 0.1, 2.5)  # for each factor of e by which the misfit is under no_fit
    no_fit: float = fitted(0.33, 0.12, 0.45)
    rise: float = fitted(0.82, 0.1, 3.0)  # for each factor of e that a spot is worse than usual
    corner_rise: float = fitted(1.9, 0.8, 4.0)  # the same for a corner, which may slide to another
    return_rise: float = fitted(2.3, 0.5, 6.0)  # more, where its motion does not vouch for it
    lone: float = fitted(0.88, 0.5, 1.0)  # share of those that a spot on a plain ground is spared
    usual_rise: float = fitted(0.028, 0.01, 0.15)  # rate at which a worse look becomes usual
    rival_cost: float = fitted(12.0, 3.0, 20.0)

    # Motion
    least_spread: float = fitted(0.51, 0.2, 1.2)  # of a prediction, in sizes
    tail: float = fitted(1.6, 1.0, 3.5)  # the power by which wide misses grow rare
    jump: float = fitted(0.863, 0.7, 0.9)  # cost of being anywhere, in perfect sightings

    # Which thing it is
    leap: float = fitted(1.8, 1.0, 3.0)  # spreads from the prediction
    astray_speed: float = fitted(1.5, 0.5, 3.0)  # of a doubt, over the size and the speed together
    recognised_within: float = fitted(1.2, 0.5, 1.8)  # of the usual cost of a review's find

    # Learning
    sure: float = fitted(2.7, 1.0, 5.0)  # lead over any other hypothesis at which it learns
    lock_below: float = fitted(0.22, 0.08, 0.3)  # misfit under which the pin goes on alone
    fresh_share: float = fitted(0.52, 0.25, 0.8)  # of the misfit, which a new anchor must get under
    adrift: float = fitted(2.0, 0.4, 3.0)  # sizes of drift past which an anchor is not believed
    centre_doubt: float = fitted(0.5, 0.1, 4.0)  # variance of the mark's template, in sizes squared

    # The variance of an answer
    noise_doubt: float = fitted(9.0, 1.0, 20.0)
    lasting_doubt: float = fitted(8.0, 1.0, 50.0)
    unseen_turn: float = fitted(3.0, 2.5, 6.0)  # px that it moves the tag, for each of an edge's
    pose_doubt: float = fitted(0.4, 0.02, 1.0)
    hold_doubt: float = fitted(0.47, 0.3, 4.0)
    slide_above: float = fitted(0.06, 0.03, 0.12)  # misfit, over twice its best, that is trouble
    slide_speed: float = fitted(3.0, 1.0, 8.0)  # sizes a frame for each unit of that
    change_doubt: float = fitted(2.0, 0.1, 6.0)


FITTED = Constants()
