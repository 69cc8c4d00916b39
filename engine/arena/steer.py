"""The steer phase: turning and accelerating, within each body's limits."""

from .arena import Arena
from .legs import steer_rows


def steer(arena: Arena) -> None:
    a = arena.agents
    body = a.position, a.velocity, a.facing, a.acceleration, a.turn_rate
    wishes = a.going, a.pace, a.stop_short, a.aiming, a.aim
    steer_rows(arena.live, 1 / arena.rate, *body, *wishes, a.plan, a.corner, a.after, a.beyond)
