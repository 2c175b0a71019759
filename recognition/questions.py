"""Chooses what to ask the family: common situations that the sensors leave open (density weighting, Settles 2009).

The model's own confidence plays no part. It is lowest where activities mix, and one word for such a time misleads.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..home.activities import Category, Question, Span
from ..home.clock import HOUR, MINUTE
from .supervised.vocabulary import PLAIN

PER_REVIEW = 2
SHORTEST, LONGEST = 5 * MINUTE, 15 * MINUTE  # what someone can remember, and answer with one word
LONG_SPAN = 30 * MINUTE  # a longer one counts for no more, or sleep and outings would draw every question
RECENT = 12 * HOUR
PLAIN_ERROR, OTHER_ERROR = 0.2, 0.6  # how often the model is wrong
REPEAT_PENALTY = 1.5  # the power by which earlier questions lower a topic's worth
MEMORY = 0.97  # from one review to the next, so that a topic is asked about again after some weeks

# A resident and the chief sensor, or else the activity. With the activity too, each answer that the model took up
# would make a new topic of the same seat, and draw more questions to it.
Topic = tuple[str, str]


class QuestionSelector:
    """Remembers what it has asked about, so that the questions range over the whole of the home's life."""

    def __init__(self) -> None:
        self._asked: dict[Topic, float] = {}

    def ask(self, spans: Sequence[Span], now: int) -> list[Question]:
        """Call once a review. The questions are about finished spans, each of a different topic."""
        self._asked = {topic: MEMORY * times for topic, times in self._asked.items() if times > 0.1}
        groups: dict[Topic, list[Span]] = {}
        for span in answerable(spans, now):
            groups.setdefault((span.resident, span.evidence[0] if span.evidence else span.activity), []).append(span)

        def worth(topic: Topic) -> float:
            return sum(map(_doubt, groups[topic])) / (1 + self._asked.get(topic, 0)) ** REPEAT_PENALTY

        chosen = sorted(groups, key=worth, reverse=True)[:PER_REVIEW]
        for topic in chosen:
            self._asked[topic] = self._asked.get(topic, 0) + 1
        return [question_about(max(groups[topic], key=_doubt)) for topic in chosen]


def answerable(spans: Sequence[Span], now: int) -> list[Span]:
    """Recent, long enough to remember, and seen by the sensors: an answer about blind time would teach nothing."""
    ended, since = (span for span in spans if span.end < now), now - RECENT
    recent = (span if span.start >= since else span._replace(start=since) for span in ended)
    return [span for span in recent if span.end - span.start >= SHORTEST and span.category is not Category.UNKNOWN]


def question_about(span: Span) -> Question:
    """Of a long span only the middle is asked about, since one answer is less likely to fit all of it."""
    trim = max(span.end - span.start - LONGEST, 0) // (2 * MINUTE) * MINUTE
    return Question(span.resident, span.activity, span.start + trim, span.end - trim)


def _doubt(span: Span) -> float:
    """The seconds that are expected to be wrong."""
    return (PLAIN_ERROR if span.category in PLAIN else OTHER_ERROR) * min(span.end - span.start, LONG_SPAN)
