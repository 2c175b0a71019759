"""Which of a home's sensors speak of which habit."""

from __future__ import annotations

from collections.abc import Callable

from .alerts import MeasureName
from .config import Home, Sensor
from .measures import MEASURES


class SensorRoles:
    """Sets of keys of `Home.sensors`."""

    def __init__(self, home: Home) -> None:
        def where(test: Callable[[Sensor], bool]) -> set[str]:
            return {key for key, sensor in home.sensors.items() if test(sensor)}

        def within(*kinds: str) -> set[str]:
            return where(lambda sensor: home.room_kind(sensor) in kinds)

        def on(*objects: str) -> set[str]:
            return where(lambda sensor: sensor.object in objects)

        self.tags = where(lambda sensor: sensor.kind == "presence")
        self.exits = on("exit")
        self.beds = on("bed") & where(lambda sensor: sensor.kind == "pressure" and sensor.reports == "state")
        # A fridge's plug switches with its compressor, whoever is at home.
        by_itself = on("fridge") & where(lambda sensor: sensor.kind == "appliance")
        self.stirring = set(home.sensors) - self.tags - self.beds - by_itself
        indoors = self.stirring - self.exits
        self.bathroom = indoors & (within("bathroom") | on("toilet", "shower"))
        self.kitchen = indoors & (within("kitchen") | on("fridge", "stove"))
        self.bedroom = (indoors & (within("bedroom") | on("bed"))) - self.bathroom
        self.hall = indoors & within("hall")
        self.living = indoors - self.bathroom - self.kitchen - self.bedroom - self.hall
        self.pillboxes = on("pillbox")
        self.pets_trip = where(lambda sensor: bool(home.pets) and sensor.kind == "motion" and sensor.object is None)
        self._alone = alone = len(home.residents) == 1
        self.owned = {key: where(lambda sensor, key=key: alone or home.owner(sensor) == key) for key in home.residents}

    def behind(self, measure: MeasureName, resident: str | None) -> set[str]:
        """The sensors that one resident's measure, or the household's, rests on."""
        own = self.owned.get(resident or "", set())
        match measure:
            case "kitchen_use":
                return self.kitchen
            case "movement" | "routine":
                return self.stirring
            case "time_out":
                return (self._alone and self.exits) or self.tags & own or self.exits
            case "medication_time":
                return self.pillboxes & own if resident else self.pillboxes.difference(*self.owned.values())
        sleeping = self.beds & own or (set() if self._alone else self.bedroom & own)
        if measure == "night_bathroom":
            return sleeping | self.bathroom
        return sleeping or (self.beds if self.beds and not self.measured_apart(measure) else self.stirring)

    def measured_apart(self, measure: MeasureName) -> list[str]:
        """Those with a bed sensor or a pillbox of their own. The household's figure is what is left without them."""
        sensors = self.beds if MEASURES[measure].nightly else self.pillboxes if measure == "medication_time" else set()
        return [resident for resident, own in self.owned.items() if own & sensors]
