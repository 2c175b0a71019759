"""The recognition stage: from frames to what each resident is doing, live and with hindsight."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..home.activities import CATEGORIES, Category, Span
from ..home.beliefs import Beliefs, Hindsight
from ..home.clock import TICK
from ..home.config import Home
from ..occupancy.state import Occupancy
from ..sensors.roles import Roles
from .activity import SmoothedBeliefs
from .concurrent import find_concurrent
from .first_pass import FirstPass
from .questions import QuestionSelector
from .spans import decide, to_spans
from .supervised.context_features import Scene
from .supervised.model import Model
from .supervised.vocabulary import BASIC, Vocabulary

DECIMALS = 6  # far coarser than the arithmetic, whose last bits depend on where batches are cut


class Recognition:
    """The label-free model always runs. A `model`, once labels have taught one, refines what it believes."""

    def __init__(self, home: Home) -> None:
        self._home, self._roles = home, Roles(home)
        self._first_pass = FirstPass(home)
        self._selector = QuestionSelector()
        self._model_state: dict[int, Any] = {}  # under the serial of the model that it belongs to

    def advance(self, occupancy: Occupancy, model: Model | None) -> Beliefs:
        """Frames follow one another, and none runs past a review."""
        scene = self._first_pass.advance(occupancy)
        vocabulary, chances = BASIC, scene.beliefs
        if model:
            chances, state = model.recognise(scene, self._model_state.get(model.serial))
            vocabulary, self._model_state = model.vocabulary, {model.serial: state}
        chances = _settled(model, chances, scene, occupancy.frame.blind)
        activity, confidence = decide(vocabulary, chances)
        rooms = self._first_pass.rooms(vocabulary.membership.argmax(axis=1)[activity[-1]])
        return Beliefs(vocabulary.names, activity, confidence.round(2), rooms)

    def hindsight(self, model: Model | None) -> Hindsight:
        """Changes nothing, and starts where the next review will."""
        return self._account(*self._first_pass.recall(), model)

    def review(self, model: Model | None) -> Hindsight:
        """Call at each local noon and midnight."""
        account = self._account(*self._first_pass.review(), model)
        return replace(account, questions=self._selector.ask(account.spans, account.end))

    def _account(self, scene: Scene, past: SmoothedBeliefs, model: Model | None) -> Hindsight:
        frame = scene.frame.between(scene.frame.start + scene.first * TICK, scene.frame.end)
        vocabulary, chances = (model.vocabulary, model.recognise(scene)[0]) if model else (BASIC, scene.beliefs)
        chances = _settled(model, chances, scene, frame.blind)
        doors_moved = scene.occupancy.doors_moved[scene.first :]
        spans = to_spans(self._home, self._roles, frame, doors_moved, past, vocabulary, chances)
        concurrent = [_named(span, vocabulary) for span in find_concurrent(self._home, frame, spans)]
        account = Hindsight(frame.start, frame.end, spans, past.edges, past.causes, concurrent)
        return replace(account, visitors=past.visitors, novel=past.novel, names=vocabulary.names)


def _named(span: Span, vocabulary: Vocabulary) -> Span:
    """A span under its category's own name takes the labels' spelling of that."""
    is_basic = span.activity == span.category
    return span._replace(activity=vocabulary.names[CATEGORIES.index(span.category)]) if is_basic else span


def _settled(
    model: Model | None, chances: NDArray[np.float64], scene: Scene, blind: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Held to what occupancy shows, rounded, and `unknown` while blind."""
    vocabulary, leeway = (model.vocabulary, model.leeway) if model else (BASIC, None)
    # A slice copies nothing, and serves unless the first instant is the frame's very start.
    evidence = scene.occupancy.at(
        slice(scene.first - 1, scene.first - 1 + len(chances)) if scene.first else scene.ticks
    )
    chances = evidence.constrain(chances, vocabulary.membership, leeway)
    chances.round(DECIMALS, out=chances)
    chances[blind] = [name == Category.UNKNOWN for name in vocabulary.names]
    return chances
