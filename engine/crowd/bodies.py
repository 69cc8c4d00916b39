"""What avoidance knows of each agent in one tick, and what it answers.

These are records and not columns: agents are visited in the order of their places, and a record
is one trip to memory where twenty columns would be twenty.
"""

import numpy as np

GIVES_WAY, STANDS_FIRM, PASSES_THROUGH = range(3)  # as in the model's `MANNERS`
NEIGHBOURS = 10
IDLE = 1e18  # the rank of an agent that is going nowhere

BODY = np.dtype(
    [
        ("vx", "f8"),
        ("vy", "f8"),
        ("radius", "f8"),
        ("foresight", "f8"),  # seconds
        ("id", "i4"),
        ("world", "i4"),
        ("size", "i4"),  # the number of its size class
        ("firm", "?"),
        ("idle", "?"),
        ("resting", "?"),  # at its goal
        ("pressed", "?"),  # against those who have taken its goal
        # What it asks of those in its way. The lower rank, the way left to go, goes first.
        ("push_x", "f8"),
        ("push_y", "f8"),
        ("rank", "f8"),
        ("way_x", "f8"),  # the direction in which it means to go
        ("way_y", "f8"),
        ("held", "f8"),
        ("left", "f8"),  # its own way to go
        ("goal_x", "f8"),
        ("goal_y", "f8"),
        ("want_x", "f8"),  # the velocity that it prefers, and can reach in this tick
        ("want_y", "f8"),
        ("speed", "f8"),  # the most that it will take
        ("reach", "f8"),  # how far off a neighbour can be
        ("wall_foresight", "f8"),
    ],
    align=True,
)

CHOICE = np.dtype(
    [
        ("vx", "f8"),
        ("vy", "f8"),
        ("nudge_x", "f8"),
        ("nudge_y", "f8"),
        ("nudge_rank", "f8"),
        ("barred", "?"),  # from its goal, by one who stays
        ("deflected", "?"),  # by another agent
        ("clear", "?"),  # of walls, for at least this step
        # Kept from tick to tick to save work. No answer depends on them.
        ("spread", "f8"),  # how far off its last neighbour was
        ("open_x", "f8"),  # a circle with no wall or door in it
        ("open_y", "f8"),
        ("open_radius", "f8"),
    ],
    align=True,
)
