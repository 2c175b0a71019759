"""The recognition stage: from frames to what each resident is doing, live and with hindsight."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..home.activities import Category
from ..home.beliefs import Beliefs, Hindsight
from ..home.clock import TICK
from ..home.config import Home
from ..home.frame import Frame
from .concurrent import find_concurrent
from .mending import Mender
from .personal.model import Model
from .personal.surroundings import REACH, Scene
from .personal.vocabulary import BASIC, Vocabulary
from .questions import Curiosity
from .revision import revised_from
from .spans import decide, to_spans
from .unlabelled import LabelFree, Recollection

DECIMALS = 6  # far coarser than the arithmetic, whose last bits depend on where batches are cut


class Recognition:
    """The label-free model always runs. A `model`, once labels have taught one, refines what it believes."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._mender = Mender(home)
        self._label_free = LabelFree(home)
        self._curiosity = Curiosity()
        self._recent: list[Frame] = []  # the time still open to revision, and `REACH` before it, as one frame
        self._model_state: dict[int, Any] = {}  # under the serial of the model that it belongs to

    def advance(self, frame: Frame, model: Model | None) -> Beliefs:
        """Frames follow one another, and none runs past a review."""
        recent = Frame.join([*self._recent, frame]).between(revised_from(frame.end, self._home.zone) - REACH, frame.end)
        self._recent = [recent]
        self._mender.note(frame)
        mended = self._mender.mend(recent, hindsight=False)
        vocabulary, chances = BASIC, self._label_free.advance(mended.between(frame.start, frame.end))
        if model:
            around = mended.between(frame.start - REACH, frame.end)
            scene = Scene(around, len(around) - len(frame) + 1, chances, hindsight=False)
            chances, state = model.recognise(scene, self._model_state.get(model.serial))
            vocabulary, self._model_state = model.vocabulary, {model.serial: state}
        chances = _settled(vocabulary, chances, frame.blind)
        activity, confidence = decide(vocabulary, chances)
        categories = (chances @ vocabulary.membership).round(DECIMALS)
        return Beliefs(vocabulary.names, activity, confidence.round(2), categories)

    def hindsight(self, model: Model | None) -> Hindsight:
        """Changes nothing, and starts where the next review will."""
        return self._account(self._label_free.recall, model)

    def review(self, model: Model | None) -> Hindsight:
        """Call at each local noon and midnight."""
        self._mender.learn(self._recent[0].end)
        account = self._account(self._label_free.review, model)
        return replace(account, questions=self._curiosity.ask(account.spans, account.end))

    def _account(self, recall: Callable[[int, Frame | None], Recollection], model: Model | None) -> Hindsight:
        recent = self._mender.mend(self._recent[0], hindsight=True)
        frame = recent.between(revised_from(recent.end, self._home.zone), recent.end)
        past = recall(frame.start, recent if self._mender.is_needed else None)
        vocabulary, chances = BASIC, past.categories
        if model:
            scene = Scene(recent, (frame.start - recent.start) // TICK, chances, hindsight=True)
            vocabulary, (chances, _) = model.vocabulary, model.recognise(scene)
        spans = to_spans(self._home, frame, past, vocabulary, _settled(vocabulary, chances, frame.blind))
        concurrent = find_concurrent(self._home, frame, spans)
        return Hindsight(
            frame.start, frame.end, spans, past.edges, past.causes, concurrent, visitors=past.visitors, novel=past.novel
        )


def _settled(vocabulary: Vocabulary, chances: NDArray[np.float64], blind: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Rounded, and `unknown` while blind."""
    chances = chances.round(DECIMALS)
    chances[blind] = [name == Category.UNKNOWN for name in vocabulary.names]
    return chances
