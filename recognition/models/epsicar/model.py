"""epSICAR (Gu and others 2009) for each resident: a main activity, and a second one that is interleaved or concurrent.

Nothing says who caused an event, so every resident's model sees all of the home's steps. On events it follows the
resident's task through other people's events, and then judges by the sensor whether they had a part in each.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...features.rows import Rows
from ...hmm.transitions import Array
from ..caep import items_of
from ..recogniser import NOT_INVOLVED, UNLABELLED, Labelled, Probabilities, Recogniser, fired_in
from .profiles import NONE, Profiles, learn_profiles
from .segmentation import Watch, explain, follow

CHOSEN_SHARE = 0.6  # of the probability goes to the chosen activity, and the rest by relevance: it is not calibrated

Watches = dict[int, Watch]  # by resident


class EpSicar(Recogniser):
    def learn(self, sequences: Sequence[Labelled]) -> None:
        rows, labels = Labelled.join(sequences)
        steps = items_of(rows).table()
        joined = np.concatenate([np.arange(len(sequence.rows)) > 0 for sequence in sequences])
        joined &= rows.unit != "segment"  # segments have no order
        doing = np.concatenate([_ongoing(own) for _, own in sequences]) if rows.unit == "event" else labels
        self._profiles: dict[int, Profiles] = {}
        self._parts: dict[int, Array] = {}  # (sensors, the profiles' activities): the chance of a part in an event
        for resident, own in enumerate(doing.T):
            if (taught := own != UNLABELLED).any():
                profiles = learn_profiles(steps[taught], own[taught], (joined & np.roll(taught, 1))[taught], self.seed)
                self._profiles[resident] = profiles
                if rows.unit == "event":
                    during = own[:, None] == profiles.labels
                    involved = during & (labels[:, [resident]] != NOT_INVOLVED)
                    self._parts[resident] = (fired_in(rows).T @ involved + 0.5) / (fired_in(rows).T @ during + 1)

    def filter(self, rows: Rows, state: Watches | None = None) -> tuple[Probabilities, Watches]:
        steps, mains, watches = items_of(rows).table(), {}, {}
        for resident, profiles in self._profiles.items():
            if rows.unit == "segment":
                mains[resident] = np.array([explain(profiles, step[None]).main[0] for step in steps], np.intp)
            else:
                mains[resident], watches[resident] = follow(profiles, steps, (state or {}).get(resident))
        return self._probabilities(rows, steps, mains), watches

    def smooth(self, rows: Rows, state: Watches | None = None) -> Probabilities:
        if rows.unit == "segment":
            return self.filter(rows)[0]
        steps = items_of(rows).table()
        mains = {
            resident: explain(profiles, steps, state[resident].current if state else NONE).main
            for resident, profiles in self._profiles.items()
        }
        return self._probabilities(rows, steps, mains)

    def second_activities(self, rows: Rows) -> NDArray[np.intp]:
        """(rows, residents): with hindsight, what each has broken off or does as well, or else UNLABELLED."""
        second = np.full((len(rows), self.residents), UNLABELLED)
        if rows.unit != "segment":
            steps = items_of(rows).table()
            for resident, profiles in self._profiles.items():
                own = explain(profiles, steps).second
                second[:, resident] = np.where(own == NONE, UNLABELLED, profiles.labels[own])
        if rows.unit == "event":
            second[second == NOT_INVOLVED] = UNLABELLED
        return second

    def _probabilities(self, rows: Rows, steps: NDArray[np.bool_], mains: dict[int, NDArray[np.intp]]) -> Probabilities:
        probabilities = np.full((len(rows), self.residents, self.activities), 1 / self.activities)
        for resident, main in mains.items():
            profiles, own = self._profiles[resident], probabilities[:, resident]
            shares = (1 - CHOSEN_SHARE) * profiles.relevance(steps)
            shares[np.arange(len(rows)), main] += CHOSEN_SHARE
            own[:] = 0
            own[:, profiles.labels] = shares
            if rows.unit == "event":
                part = (fired_in(rows) * self._parts[resident].T[main]).sum(axis=1, keepdims=True)
                own *= part
                own[:, [NOT_INVOLVED]] += 1 - part
        return probabilities


def _ongoing(labels: NDArray[np.intp]) -> NDArray[np.intp]:
    """(events, residents): a task goes on through the events in which its resident has no part."""
    latest = np.maximum.accumulate(np.where(labels != NOT_INVOLVED, np.arange(len(labels))[:, None], 0))
    return np.take_along_axis(labels, latest, axis=0)
