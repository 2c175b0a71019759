import numpy as np
from ...home.activities import Category
from .situations import Manner

SAME_SEAT = 0.3
SAME_BATHROOM = 0.5
SAME_KITCHEN = 0.05
UNSEEN = 0.02
AT_HOME = 0.005
SLEEPS_IN_COMPANY = 0.05


def coupling(situations):
    def pair(a, b):
        if a.seat and a.seat.mat and a.seat == b.seat:
            return -SAME_SEAT
        if a.room and a.room == b.room:
            if a.category is b.category is Category.BATHROOM:
                return -SAME_BATHROOM
            if a.category is b.category is Category.COOKING:
                return -SAME_KITCHEN
            if a.asleep != b.asleep:
                return -SLEEPS_IN_COMPANY
        return 0

    c = np.array([[[[pair(a, b) for b in y] for a in x] for y in situations] for x in situations], float)
    for m, own in enumerate(situations):
        c[m, m] = np.diag(
            [0 if s.out or s.asleep else -AT_HOME - UNSEEN * (s.manner in (Manner.STILL, Manner.SETTLED)) for s in own]
        )
    return c
