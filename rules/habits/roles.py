"""Which of a home's sensors speak of which habit."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home, Sensor
from ..phrases import sole_resident

Mask = NDArray[np.bool_]


class Roles:
    """Masks over `Home.sensors`, each of shape (sensors,)."""

    def __init__(self, home: Home) -> None:
        def where(test: Callable[[Sensor], bool]) -> Mask:
            return np.array([test(sensor) for sensor in home.sensors.values()], bool)

        def within(*kinds: str) -> Mask:
            return where(lambda sensor: home.room_kind(sensor) in kinds)

        def on(*objects: str) -> Mask:
            return where(lambda sensor: sensor.object in objects)

        self.residents = tuple(home.residents)
        self.household = sole_resident(home)  # whose the whole home's measures are
        self.tags = where(lambda sensor: sensor.kind == "presence")
        self.exits = on("exit")
        self.beds = on("bed") & where(lambda sensor: sensor.kind == "pressure" and sensor.reports == "state")
        # A fridge's plug switches with its compressor, whoever is at home.
        by_itself = on("fridge") & where(lambda sensor: sensor.kind == "appliance")
        self.stirring = ~self.tags & ~self.beds & ~by_itself
        indoors = self.stirring & ~self.exits
        self.bathroom = indoors & (within("bathroom") | on("toilet", "shower"))
        self.kitchen = indoors & (within("kitchen") | on("fridge", "stove"))
        self.bedroom = indoors & (within("bedroom") | on("bed")) & ~self.bathroom
        self.hall = indoors & within("hall")
        self.living = indoors & ~(self.bathroom | self.kitchen | self.bedroom | self.hall)
        self.pillboxes = on("pillbox")
        self.pets_trip = where(lambda sensor: bool(home.pets) and sensor.kind == "motion" and sensor.object is None)
        alone = len(self.residents) == 1
        self.owned = {key: where(lambda sensor, key=key: alone or home.owner(sensor) == key) for key in self.residents}

    @property
    def shared(self) -> bool:
        return len(self.residents) > 1
