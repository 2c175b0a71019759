"""Decides which changes to tell of: one alert for one change, however many measures it moves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from ...home.alerts import Direction, MeasureName
from .concerns import CONCERNS, Budget
from .naming import whose
from .shift import SIGN, Shift
from .stretch import Reading
from .track import Track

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
        # Recognition's shares are left out: they are the household's own days again, and need its word to count.
        watched = [track for track in self.tracks.values() if track.usual and not track.latest.inferred]
        budget = Budget(self._per_month, [track.name for track in watched])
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
                threshold = budget.threshold(name, direction)
                changed = {track: shift for track in tracks if (shift := track.shift(direction, threshold))}
                if changed:
                    yield from self._tell(changed, today)

    def _tell(self, changed: dict[Track, Shift], today: date) -> Iterator[News]:
        """The changes are of one measure, in one direction."""
        name = next(iter(changed)).name
        named, involved = whose(changed, [track for track in self.tracks.values() if track.name == name])
        for track in sorted(involved, key=lambda track: not track.told):  # an open alert accounts for the others
            if track.episode and track not in changed:
                continue  # its own change is known, and has gone no further
            shift = involved[track]
            tell = track.told or (track in named and not self._accounted_for(track, shift.direction, today))
            track.begin(shift, told=tell)
            if tell:
                yield News(track, shift)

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
