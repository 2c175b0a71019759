"""Check-ins: the tries that were played, and the test that a caregiver can ask the service for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select

from ..home.alerts import Alert, Answer
from ..home.clock import MINUTE
from ..home.errors import InputError
from .answers import add_answer, answer_rows
from .description import read_home
from .service import service_row, write_service
from .status import read_status

TEST_WITHIN = 2 * MINUTE  # after that, whoever asked for it is no longer listening


class CheckInTest(NamedTuple):
    requested_at: float
    errors: dict[str, str | None] | None  # by entity, and None for one that played; None until it has been tried

    def is_waiting(self, now: float) -> bool:
        return self.errors is None and abs(now - self.requested_at) < TEST_WITHIN


def note_played(connection: Connection, check_in: Alert, now: float) -> None:
    add_answer(connection, Answer(max(now, check_in.time), "played", check_in.topic, raised_at=check_in.time), None)


def times_played(connection: Connection, check_in: Alert) -> list[float]:
    own = (answer_rows.c.topic == check_in.topic) & (answer_rows.c.raised_at == check_in.time)
    query = select(answer_rows.c.time).where(answer_rows.c.time >= check_in.time, answer_rows.c.kind == "played", own)
    return list(connection.scalars(query.order_by(answer_rows.c.time)))


def request_test(connection: Connection, now: float) -> None:
    """A second request while one is waiting changes nothing."""
    if read_home(connection).check_in is None:
        raise InputError("no speaker or light is set up; choose one in Settings")
    if read_status(connection, now).verdict in ("recording", "stopped"):
        raise InputError("Kettleon is not watching the home now, so it cannot play a check-in")
    if not (test := read_test(connection)) or not test.is_waiting(now):
        write_service(connection, test_requested_at=now, test_errors=None)


def read_test(connection: Connection) -> CheckInTest | None:
    row = connection.execute(select(service_row.c.test_requested_at, service_row.c.test_errors)).first()
    return CheckInTest(*row) if row and row.test_requested_at else None


def finish_test(connection: Connection, errors: Mapping[str, str | None]) -> None:
    write_service(connection, test_errors=dict(errors))
