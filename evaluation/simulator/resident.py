"""How a resident does each thing: where they go, for how long, and what they touch."""

from __future__ import annotations

from ...home.activities import Category, Label
from ...home.clock import HOUR, MINUTE
from .actor import ASLEEP, BUSY, FIDGETING, SITTING, Actor, Use
from .floor_plan import OUTSIDE, PLANS, bedroom_of
from .habits import usual_habits
from .scenario import Scenario

HOBBY = "hobby"
_PHONE_LEFT_BEHIND = 0.1
_PHONE_LAG = 2 * MINUTE

Bookings = dict[str, list[tuple[float, float, str]]]  # for each bathroom, when it is taken and by whom


class SimulatedResident(Actor):
    def __init__(self, scenario: Scenario, key: str, bathrooms: Bookings) -> None:
        self.key, self.bedroom = key, bedroom_of(scenario, key)
        super().__init__(PLANS[scenario.plan], scenario.time(0), self.bedroom, scenario.chance(key))
        self.usual = self.habits = usual_habits(scenario, key)
        self.concurrent: list[Label] = []
        self.phone_home_since = self.now
        self._bathrooms = bathrooms

    def sleep(self, until: float) -> None:
        """Sleepers roll off their mat now and then, mostly for a moment."""
        while self.now < until:
            seconds = min(self.chance.expovariate(1 / (2.5 * HOUR)), until - self.now)
            self.stay(self.bedroom, Category.SLEEPING, seconds, ASLEEP, f"bed_{self.key}")
            self.stay(self.bedroom, Category.SLEEPING, min(self.about(25, 1.6), until - self.now), ASLEEP)

    def nap(self) -> None:
        if self.chance.random() < 0.5:
            self.sleep(self.now + self.about(45 * MINUTE))
        else:
            self.stay("living", Category.SLEEPING, self.about(35 * MINUTE), ASLEEP, *self._seat())

    def toilet(self) -> None:
        downstairs = "cloakroom" in self._bathrooms and self.plan.next_to(self.room) == "hall"
        room, seconds = "cloakroom" if downstairs else "bathroom", self.about(2.5 * MINUTE, 0.55)
        self._wait_for(room, seconds + MINUTE)
        self.stay(room, Category.BATHROOM, seconds, FIDGETING)
        if not downstairs and self.chance.random() < 0.9:
            self.touch("toilet", 35)
        self.stay(room, Category.BATHROOM, self.about(30), BUSY)

    def wash(self, shower: bool = False) -> None:
        at_the_basin, in_the_shower = self.about(5 * MINUTE), shower * self.about(8 * MINUTE)
        self._wait_for("bathroom", at_the_basin + in_the_shower)
        self.stay("bathroom", Category.BATHROOM, at_the_basin / 3, BUSY)
        self.stay("bathroom", Category.BATHROOM, in_the_shower, SITTING, "shower")  # the screen hides movement
        self.stay("bathroom", Category.BATHROOM, at_the_basin * 2 / 3, BUSY)

    def dress(self) -> None:
        wardrobe = [f"wardrobe_{self.key}"] * (self.chance.random() < 0.85)
        self.stay(self.bedroom, Category.DRESSING, self.about(40), BUSY, *wardrobe)
        self.stay(self.bedroom, Category.DRESSING, self.about(4 * MINUTE), BUSY)

    def take_medication(self) -> None:
        if self.chance.random() >= self.habits.missed_medication:
            self.stay("kitchen", Category.MEDICATION, self.about(25), BUSY, f"pillbox_{self.key}")
            self.stay("kitchen", Category.MEDICATION, self.about(50), BUSY)

    def cook(self, minutes: float, hot: bool) -> None:
        """A long dish is left to simmer while the cook sits down."""
        self._handle_food(self.about(minutes * MINUTE) / 2)
        lit = self.now
        if hot and minutes > 20 and self.chance.random() < 0.4:
            self.relax(self.about(12 * MINUTE))
            self.concurrent.append(Label(self.key, Category.COOKING, lit, self.now))
        self._handle_food(self.about(minutes * MINUTE) / 2)
        if hot:
            self.uses.append(Use(lit, min(self.now, lit + 2 * HOUR), "stove"))
            self.uses.append(Use(lit, min(self.now, lit + minutes * MINUTE / 5), "microwave"))  # where there is no hob

    def eat(self, minutes: float, by_the_tv: bool = False) -> None:
        start, seconds = self.now, self.about(minutes * MINUTE, 0.2)
        if by_the_tv:
            self.stay("living", Category.EATING, seconds, FIDGETING, "tv", *self._seat())
            self.concurrent.append(Label(self.key, Category.RELAXING, start, self.now))
        else:
            self.stay("kitchen", Category.EATING, seconds, FIDGETING, *["dining_chair"] * (self.chance.random() < 0.7))

    def clear_up(self) -> None:
        self.stay("kitchen", Category.OTHER, self.about(7 * MINUTE), BUSY)
        self.stay("kitchen", Category.OTHER, self.about(20), BUSY, "kitchen_cupboard")

    def relax(self, seconds: float, tv: bool = False) -> None:
        """In the living room; or, now and then, reading on the bed or at the kitchen table."""
        place = 1 if tv else self.chance.random()
        if place < 0.08:
            self.stay(self.bedroom, Category.RELAXING, seconds, SITTING, f"bed_{self.key}")
        elif place < 0.08 + 0.08 * min(self.habits.kitchen_use, 1):
            self.stay("kitchen", Category.RELAXING, seconds, SITTING, "dining_chair")
        else:
            self.stay("living", Category.RELAXING, seconds, SITTING, *self._seat(), *["tv"] * tv)

    def work(self, seconds: float) -> None:
        self.stay("study", Category.WORKING, seconds, FIDGETING / 2, "desk_chair")

    def potter(self, seconds: float) -> None:
        """Chores from room to room, and the bins by the back door."""
        until = self.now + seconds
        while self.now < until:
            room = self.chance.choice(("kitchen", "living", "hall", "landing", "study", self.bedroom))
            if room == "kitchen" and self.chance.random() > self.habits.kitchen_use:
                continue
            bins = ["back_door"] * (room == "kitchen" and self.chance.random() < 0.2)
            self.stay(room, Category.OTHER, self.about(40 if bins else 2.5 * MINUTE, 0.6), BUSY, *bins)

    def hobby(self) -> None:
        for _ in range(self.chance.randint(3, 5)):
            self.stay("study", HOBBY, self.about(7 * MINUTE), 2 * BUSY)
            self.stay("landing", HOBBY, self.about(2 * MINUTE), 2 * BUSY)

    def go_out(self, until: float) -> None:
        self.stay("hall", Category.OTHER, self.about(MINUTE), BUSY)
        left = self.now + self.about(_PHONE_LAG)
        self.stay(OUTSIDE, Category.AWAY, max(until - self.now, 10 * MINUTE), 0)
        if self.chance.random() > _PHONE_LEFT_BEHIND:
            self.uses.append(Use(self.phone_home_since, left, f"phone_{self.key}"))
            self.phone_home_since = self.now + self.chance.uniform(-0.5, 1) * _PHONE_LAG
        self.stay("hall", Category.OTHER, self.about(MINUTE), BUSY)

    def _handle_food(self, seconds: float) -> None:
        until = self.now + seconds
        while self.now < until:
            thing = self.chance.choice(("fridge_door", "kitchen_cupboard"))
            self.stay("kitchen", Category.COOKING, self.about(12), BUSY, thing)
            self.stay("kitchen", Category.COOKING, min(self.about(3 * MINUTE, 0.7), until - self.now), BUSY)

    def _seat(self) -> list[str]:
        return ["sofa"] * (self.chance.random() < self.habits.on_the_sofa)

    def _wait_for(self, bathroom: str, seconds: float) -> None:
        """One at a time."""
        seconds += MINUTE / 2  # to get there
        free = self.now
        for start, end, key in sorted(self._bathrooms[bathroom]):
            if key != self.key and start < free + seconds and end > free:
                free = end
        self._bathrooms[bathroom].append((free, free + seconds, self.key))
        self.stay(self.room, Category.OTHER, free - self.now, FIDGETING)
