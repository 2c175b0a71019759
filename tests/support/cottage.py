"""A small invented home whose days are written out by hand, for tests of the alerts that need exact times."""

from datetime import date, timedelta
from random import Random

from kettleon.home.alerts import Resolution
from kettleon.home.clock import HOUR, MINUTE, at_local
from kettleon.home.config import Home
from kettleon.home.events import Event, State
from support.pipeline import raised, run

MONDAY = date(2024, 1, 8)
ROOMS = {kind: {"kind": kind} for kind in ("bedroom", "bathroom", "kitchen", "living", "hall")}
SENSORS = {
    **{room: {"kind": "motion", "room": room} for room in ROOMS},
    "front_door": {"kind": "door", "room": "hall", "object": "exit"},
    "fridge": {"kind": "door", "room": "kitchen", "object": "fridge"},
}
BED = {"bed": {"kind": "pressure", "room": "bedroom", "object": "bed", "owner": "mum"}}
SOFA = {"sofa": {"kind": "pressure", "room": "living", "object": "sofa"}}
COUPLE = {"mum": {"name": "Mum"}, "dad": {"name": "Dad"}}
BEDS = BED | {"other_bed": BED["bed"] | {"owner": "dad"}}
LAST = 8  # the first day after the missing-resident rule's trial week


class Cottage:
    """Times are a day, counted from a Monday, and an hour of it."""

    def __init__(self, extra=None, first_day=MONDAY, **description):
        described = {"residents": {"mum": {"name": "Mum"}}, "rooms": ROOMS, "sensors": SENSORS | (extra or {})}
        self.home = Home.model_validate(described | description)
        self.events, self._first_day, self._random = [], first_day, Random(0)

    def at(self, day, hour):
        days, hour = divmod(day * 24 + hour, 24)
        return at_local(self._first_day + timedelta(days), int(hour), self.home.zone) + round(hour % 1 * HOUR)

    def say(self, time, sensor, state):
        self.events.append(Event(time, sensor, state))

    def use(self, time, sensor, seconds=8):
        self.say(time, sensor, State.ON)
        self.say(time + seconds, sensor, State.OFF)

    def walk(self, time, *sensors):
        for step, sensor in enumerate(sensors):
            self.use(time + 10 * step, sensor)

    def potter(self, start, end, *sensors, minutes=4):
        while start < end:
            self.use(start, self._random.choice(sensors))
            start += self._random.uniform(0.5, 1.5) * minutes * MINUTE

    def days(self, count, first=0):
        """Up at 07:00 and to bed at 22:00, with the kitchen and the bathroom every two hours."""
        for day in range(first, first + count):
            self.walk(self.at(day, 7), "bedroom", "hall")
            for hour in range(7, 22, 2):
                self.walk(
                    self.at(day, hour) + 30, "hall", "bathroom", "bathroom", "hall", "kitchen", "fridge", "kitchen"
                )
                self.potter(self.at(day, hour + 0.1), self.at(day, hour + 0.4), "kitchen")
                self.potter(self.at(day, hour + 0.4), self.at(day, min(hour + 1.95, 21.95)), "living", minutes=7)
            self.walk(self.at(day, 22), "hall", "bedroom")
            for bed in (key for key, sensor in self.home.sensors.items() if sensor.object == "bed"):
                self.use(self.at(day, 22) + 30, bed, self.at(day + 1, 7) - self.at(day, 22) - 35)
        return self

    def erase(self, start, end=float("inf"), *sensors):
        self.events = [e for e in self.events if not (start <= e.time < end and (not sensors or e.sensor in sensors))]

    def stop(self, day, hour, *last):
        """Nothing happens after this time but a walk past the `last` sensors."""
        time = self.at(day, hour)
        self.erase(time)
        levels = {event.sensor: event.state for event in sorted(self.events)}
        self.events += [Event(time, sensor, State.OFF) for sensor, state in levels.items() if state == State.ON]
        self.walk(time + 1, *last)
        return time

    def run(self, until=None, **inputs):
        return run(self.home, self.events, until, **inputs)


def couple(extra=None, days=LAST + 1, residents=COUPLE, **description):
    """Dad spends the day in the kitchen. Mum shows herself by sitting on the sofa every two hours."""
    cottage = Cottage(BEDS | SOFA | (extra or {}), residents=residents, **description).days(days)
    cottage.events = [event._replace(sensor=event.sensor.replace("living", "kitchen")) for event in cottage.events]
    for day in range(days):
        for hour in range(7, 22, 2):
            cottage.use(cottage.at(day, hour) - MINUTE, "sofa", 35 * MINUTE)
            cottage.use(cottage.at(day, hour + 0.5), "fridge")
    return cottage


def mum_stops(cottage, hour, until=float("inf")):
    stopped = cottage.at(LAST, hour)
    cottage.erase(stopped, until, "sofa", "bed")
    return stopped


def kinds(outcome):
    return [alert.kind for alert in raised(outcome)]


def endings(outcome, alert):
    return [one for one in outcome.alerts if isinstance(one, Resolution) and one.topic == alert.topic]
