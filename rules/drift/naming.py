"""Says whose a change is. A wrong name is worse than none, so in doubt it is the household's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .shift import Shift
from .track import Track

# All in standard errors, over the days of the change.
BACKS = 1.3  # the whole home must have moved this far, for a change in recognition's share of it to count
LEANS = 1.5  # enough to say whose a change is, once it is known that there is one
STAYS = 0.8  # no other resident may have moved this far
AHEAD = 3.8  # of every other resident: shares err in opposite ways, so one often leads by chance alone


class Verdict(NamedTuple):
    named: list[Track]  # to be told of
    involved: dict[Track, Shift]  # those, and the others that show the same change


def whose(changed: dict[Track, Shift], tracks: Sequence[Track]) -> Verdict:
    """`tracks` are all those of one measure, and `changed` those that have passed the test in one direction."""
    if certain := [track for track in changed if track.resident and not track.latest.inferred]:
        return Verdict(certain, changed)
    strongest = max(changed.values(), key=lambda shift: shift.strength)
    moves = {track: move for track in tracks if (move := track.alongside(strongest))}
    shifts = moves | changed
    household = next((track for track in shifts if track.resident is None), None)
    # A share that grows while the whole stays put is recognition changing its mind, not a resident their habits.
    if not household or (household not in changed and shifts[household].strength < BACKS):
        return Verdict([], {})
    residents = [track for track in tracks if track.resident]
    named = _standing_out(residents, moves) or household
    return Verdict([named], {named: shifts[named], household: shifts[household]} | changed)


def _standing_out(residents: Sequence[Track], moves: Mapping[Track, Shift]) -> Track | None:
    if len(residents) < 2 or any(track not in moves for track in residents):
        return None
    first, second, *_ = sorted(residents, key=lambda track: -moves[track].strength)
    own, next_best = moves[first].strength, moves[second].strength
    return first if own >= LEANS and next_best < STAYS and own - next_best >= AHEAD else None
