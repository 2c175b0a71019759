"""Chooses what to ask the family: one common situation that the sensors leave open, and one span that the model doubts.

The first finds the mistakes that are made confidently and for hours, such as work on the sofa (density weighting), and
the second the many brief ones (uncertainty sampling; both in Settles 2009). Either kind alone misleads in some homes.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from ..home.activities import Category, Question, Span
from ..home.clock import HOUR, MINUTE
from .personal.vocabulary import PLAIN

SHORTEST, LONGEST = 5 * MINUTE, 15 * MINUTE  # what someone can remember, and answer with one word
LONG_SPAN = 30 * MINUTE  # a longer one counts for no more, or sleep and outings would draw every question
RECENT = 12 * HOUR
PLAIN_ERROR, OTHER_ERROR = 0.2, 0.6  # how often the model is wrong, however sure it is
LEAST_DOUBT = 0.02
# The powers by which earlier questions lower a topic's worth. One seat has many uses, so it takes many answers.
COMMON_BOREDOM, DOUBTFUL_BOREDOM = 0.7, 1.5
MEMORY = 0.97  # from one review to the next, so that a topic is asked about again after some weeks


class Curiosity:
    def __init__(self) -> None:
        self._situations, self._categories = _Rota(COMMON_BOREDOM), _Rota(DOUBTFUL_BOREDOM)

    def ask(self, spans: Sequence[Span], now: int) -> list[Question]:
        """Call once a review. There are at most two questions, about different finished spans."""
        spans = answerable(spans, now)
        common = self._situations.choose(spans, _situation, _wrong_seconds)
        others = [span for span in spans if span is not common]
        doubtful = self._categories.choose(others, lambda span: span.category, _doubt)
        return [question_about(span) for span in (common, doubtful) if span]


class _Rota:
    """Remembers the topics that it has chosen, so that the questions range over the whole of the home's life."""

    def __init__(self, boredom: float) -> None:
        self._boredom = boredom
        self._asked: dict[Hashable, float] = {}

    def choose(
        self, spans: Sequence[Span], topic_of: Callable[[Span], Hashable], worth: Callable[[Span], float]
    ) -> Span | None:
        """The worthiest span of the topic whose spans are worth most in all."""
        asked = self._asked = {topic: MEMORY * times for topic, times in self._asked.items() if times > 0.1}
        groups: dict[Hashable, list[Span]] = {}
        for span in spans:
            groups.setdefault(topic_of(span), []).append(span)
        if not groups:
            return None
        totals = {topic: sum(map(worth, own)) for topic, own in groups.items()}
        best = max(totals, key=lambda topic: totals[topic] / (1 + asked.get(topic, 0)) ** self._boredom)
        asked[best] = asked.get(best, 0) + 1
        return max(groups[best], key=worth)


def answerable(spans: Sequence[Span], now: int) -> list[Span]:
    """Recent, long enough to remember, and seen by the sensors: an answer about blind time would teach nothing."""
    recent = (span._replace(start=max(span.start, now - RECENT)) for span in spans if span.end < now)
    return [span for span in recent if span.end - span.start >= SHORTEST and span.category is not Category.UNKNOWN]


def question_about(span: Span) -> Question:
    """Of a long span only the middle is asked about, since one answer is less likely to fit all of it."""
    trim = max(span.end - span.start - LONGEST, 0) // (2 * MINUTE) * MINUTE
    return Question(span.resident, span.activity, span.start + trim, span.end - trim)


def _situation(span: Span) -> tuple[str, str]:
    """The resident and the chief sensor, or else the activity.

    With both, each answer that the model took up would make a new situation of the same seat, and draw more questions.
    """
    return span.resident, span.evidence[0] if span.evidence else span.activity


def _wrong_seconds(span: Span) -> float:
    return (PLAIN_ERROR if span.category in PLAIN else OTHER_ERROR) * min(span.end - span.start, LONG_SPAN)


def _doubt(span: Span) -> float:
    return 1 - span.confidence + LEAST_DOUBT
