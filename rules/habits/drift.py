"""Decides which changes to tell of, and in whose name: one alert for one change, however many measures it moves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from ...home.alerts import Direction, MeasureName
from .concerns import CONCERNS, Budget
from .shift import SIGN, Shift
from .stretch import Reading
from .track import Track

LEANS = 1.5  # standard errors: enough to say whose a change is, once it is known that there is one
BACKS = 0.8  # standard errors: the whole home must have moved this far, and the other residents must not
FRESH = timedelta(days=14)  # for so long an alert accounts for changes that follow from it


class News(NamedTuple):
    track: Track
    shift: Shift | None  # None when the habit is back to what is usual


class Drift:
    def __init__(self, per_month: float) -> None:
        self._per_month = per_month
        self.tracks: dict[tuple[MeasureName, str | None], Track] = {}

    def track(self, reading: Reading) -> Track:
        key = reading.name, reading.resident
        if key not in self.tracks:
            self.tracks[key] = Track(reading)
        return self.tracks[key]

    def judge(self, updated: Sequence[Track], today: date) -> Iterator[News]:
        """Looks at the tracks that have just been given a day."""
        budget = Budget(self._per_month, (track.name for track in self.tracks.values() if track.usual))
        for track in updated:
            episode = track.episode
            if episode and track.has_recovered():
                track.recover()
                if episode.told:
                    yield News(track, None)
            elif episode and episode.remind_on and today >= episode.remind_on:
                episode.remind_on, episode.told = None, True
                yield News(track, track.ongoing())
        for name in CONCERNS:
            tracks = [track for track in updated if track.name == name]
            for direction in SIGN:
                shifts = {track: shift for track in tracks if (shift := track.shift(direction))}
                if shifts:
                    yield from self._tell(shifts, budget.threshold(name, direction), today)

    def _tell(self, shifts: dict[Track, Shift], threshold: float, today: date) -> Iterator[News]:
        """The shifts are of one measure, in one direction."""
        household = next((track for track in shifts if track.resident is None), None)
        # A share that grows while the whole stays put is recognition changing its mind, not a resident their habits.
        backed = household is not None and shifts[household].strength >= BACKS
        credible = [track for track in shifts if backed or not track.latest.inferred]
        changed = [track for track in credible if shifts[track].strength >= threshold]
        if not changed:
            return
        movers = [track for track in credible if track.resident and shifts[track].strength >= min(LEANS, threshold)]
        suspects = [track for track in shifts if track.resident and shifts[track].strength >= BACKS]
        if len(movers) == 1 and len(suspects) <= 1:
            named = movers
        elif household and (not movers or any(track.latest.inferred for track in movers)):
            named = [household]
        else:
            named = [track for track in changed if track.resident]
        for track in dict.fromkeys([*named, *changed]):
            was_told = track.episode is not None and track.episode.told
            tell = track in named and (was_told or not self._accounted_for(track, shifts[track].direction, today))
            track.begin(shifts[track], told=tell or was_told)
            if tell:
                yield News(track, shifts[track])

    def _accounted_for(self, track: Track, direction: Direction, today: date) -> bool:
        return any(
            cause.episode.told and today - cause.episode.noticed <= FRESH and _explains(cause, track, direction)
            for cause in self.tracks.values()
            if cause.episode
        )

    def followers(self, cause: Track) -> list[Track]:
        """Those whose changes were not told of because this one's was."""
        return [
            track
            for track in self.tracks.values()
            if track.episode and not track.episode.told and _explains(cause, track, track.episode.direction)
        ]


def _explains(cause: Track, track: Track, direction: Direction) -> bool:
    twin = cause.name == track.name and cause.episode is not None and cause.episode.direction == direction
    same_people = cause.resident == track.resident or None in (cause.resident, track.resident)
    return cause is not track and same_people and (twin or cause.name in track.concern.follows)
