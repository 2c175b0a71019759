"""A home's channels and situations, and the tables that lead from them to categories, rooms and sensors."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES
from ...home.config import Home
from .channels import Channel
from .situations import Situation, situations


class Layout:
    def __init__(self, home: Home) -> None:
        of_sensors = [Channel.of(home, key, sensor) for key, sensor in home.sensors.items()]
        self.home = home
        self.channels = tuple(dict.fromkeys(of_sensors))
        self.channel_of = np.array([self.channels.index(channel) for channel in of_sensors], np.intp)
        self.situations = [situations(home, self.channels, resident) for resident in home.residents]
        self.shape = (len(self.situations), len(self.situations[0]))  # residents, situations

        places = [channel.mat or channel.room or channel for channel in self.channels]
        self.place_of = np.array([places.index(place) for place in places], np.intp)  # a channel's mat, or else room
        rooms = [*home.rooms, None]
        self.room_of = np.eye(len(rooms), dtype=bool)[[rooms.index(channel.room) for channel in self.channels], :-1]
        halls = np.array([room.kind == "hall" for room in home.rooms.values()], bool)
        self._lived_in = self.room_of[:, ~halls].astype(np.float32)
        self.is_mat = np.array([channel.mat is not None for channel in self.channels], bool)
        self.is_motion = np.array([channel.kind == "motion" for channel in self.channels], bool)
        self.sees_all = self.is_motion & np.array([channel.object is None for channel in self.channels], bool)
        self.watched = self.room_of[self.sees_all].any(axis=0)  # (rooms,): a motion sensor takes in the whole of it

        self.in_category = self._table([[s.category is c for c in CATEGORIES] for s in self._all()])
        self.in_room = self._table([[s.room == room for room in home.rooms] for s in self._all()])
        self.unplaced = self._table([[s.room is None and not s.out] for s in self._all()])
        self.at_home = self._table([[not s.out] for s in self._all()])

        # Residents who own no sensor cannot be told apart, so whatever is believed of one is believed of all.
        owners = {channel.owner for channel in self.channels}
        nameless = np.array([resident not in owners for resident in home.residents])
        alike = np.outer(nameless, nameless) | np.eye(len(nameless), dtype=bool)
        self.alike = alike / alike.sum(axis=1)

    def occupied(self, active: NDArray[np.bool_]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """For (ticks, rooms other than halls): how many mats are pressed, and whether there is motion with none."""
        seated = (active & self.is_mat) @ self._lived_in
        return seated, ((active & self.is_motion) @ self._lived_in > 0) & (seated == 0)

    def _all(self) -> list[Situation]:
        return [situation for own in self.situations for situation in own]

    def _table(self, rows: list[list[bool]]) -> NDArray[np.bool_]:
        return np.array(rows, bool).reshape(*self.shape, len(rows[0]))


def project(beliefs: NDArray, table: NDArray) -> NDArray[np.float64]:
    """Takes (ticks, residents, situations) through (residents, situations, things) to (ticks, residents, things)."""
    return (beliefs.swapaxes(0, 1) @ table.astype(np.float64, copy=False)).swapaxes(0, 1)
