"""Who is marked as away at each point of the pipeline's time, until their stay ends or they are seen to be back."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ..home.absences import ResidentAbsence
from ..home.alerts import Alert, Resolution
from ..home.clock import DAY, HOUR, TICK, tick_after
from ..home.config import Home
from ..occupancy.returns import ReturnReader
from ..occupancy.state import Occupancy

NEWS_FOR = DAY // 2  # the notice of a return then ends by itself


class AbsenceKeeper:
    """The household changes only between frames: when a caregiver says so, or on the hour for a return."""

    def __init__(self) -> None:
        self._readers: dict[str, ReturnReader] = {}
        self.absent: tuple[str, ...] = ()
        self._returned: dict[str, int] = {}  # when each last did
        self._news: dict[str, int] = {}  # when each open notice ends, by topic

    def begin_frame(self, home: Home, absences: Sequence[ResidentAbsence], now: int) -> list[int]:
        """Returns the later times at which a frame must end."""
        lasting = {
            each.resident: each
            for each in absences
            if self._returned.get(each.resident, 0) <= each.start < now and (each.end is None or now < each.end)
        }
        # The config may have lost the others since.
        absent = [key for key in home.residents if key in lasting] if home.residents.keys() - lasting.keys() else []
        if (self.absent, tuple(self._readers)) != (tuple(absent),) * 2:
            self.absent = tuple(absent)
            others = {key: [other for other in absent if other != key] for key in absent}
            self._readers = {key: ReturnReader(home.without(others[key]), key, lasting[key].start) for key in absent}
        changes = [tick_after(each.start) for each in absences]
        changes += [math.ceil(each.end / TICK) * TICK for each in absences if each.end is not None]
        hourly = [(now // HOUR + 1) * HOUR] if absent else []
        return [time for time in (*changes, *hourly, *self._news.values()) if time > now]

    def watch(self, home: Home, state: Occupancy) -> Iterator[Alert | Resolution]:
        now = state.frame.end
        for topic in [topic for topic, end in self._news.items() if end <= now]:
            del self._news[topic]
            yield Resolution(now, topic)
        for resident, reader in list(self._readers.items()):
            reader.read(state)
            if now % HOUR == 0 and reader.is_back(now):
                name, topic = home.resident_name(resident), f"returned:{resident}"
                del self._readers[resident]
                self._returned[resident], self._news[topic] = now, now + NEWS_FOR
                message = f"{name} seems to be at home again, and is no longer marked as away."
                yield Resolution(now, topic)
                yield Alert(now, topic, "returned", "notice", f"{message} If that is wrong, mark it again.", resident)
