"""The questions that wait for the family. One is answered by any correction that touches its time."""

from __future__ import annotations

from sqlalchemy import Connection, exists, select

from ..home.activities import Question
from ..home.clock import DAY
from .estimates import question_rows
from .labels import patches
from .residents import resident_rows

REMEMBERED_FOR = 2 * DAY  # after that, nobody recalls who made lunch
MOST_AT_ONCE = 3


def open_questions(connection: Connection, clock: float) -> list[Question]:
    """Newest first."""
    asked = question_rows.c
    answered = exists().where(
        patches.c.resident == asked.resident,
        patches.c.started_at < asked.ended_at,
        patches.c.ended_at > asked.started_at,
    )
    query = select(*asked["resident", "activity", "started_at", "ended_at"]).where(
        asked.started_at >= clock - REMEMBERED_FOR,
        asked.resident.in_(select(resident_rows.c.key)),
        ~asked.dismissed,
        ~answered,
    )
    return [Question(*row) for row in connection.execute(query.order_by(asked.started_at.desc()).limit(MOST_AT_ONCE))]


def dismiss_question(connection: Connection, resident: str, start: float) -> None:
    same = (question_rows.c.resident == resident) & (question_rows.c.started_at == start)
    connection.execute(question_rows.update().where(same).values(dismissed=True))
