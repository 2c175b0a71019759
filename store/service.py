"""What the service remembers between runs, and tells `status`. A database that was only replayed has no row."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import JSON, Column, Connection, Date, Integer, Table, select

from .database import metadata
from .moments import Moment

if TYPE_CHECKING:  # `status` starts without pydantic
    from ..home.brokers import Broker

service_row = Table(
    "service_row",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("heard_at", Moment),
    Column("complete_until", Moment),
    Column("tidied_on", Date),
    Column("troubles", JSON, nullable=False, server_default="{}"),
    Column("test_requested_at", Moment),  # of a check-in
    Column("test_errors", JSON(none_as_null=True)),
    Column("recipients", JSON, nullable=False, server_default="[]"),
)


class ServiceState(NamedTuple):
    heard_at: float | None  # when it last knew that it was listening
    complete_until: float | None  # Home Assistant's history holds nothing before this that is not stored
    tidied_on: date | None  # the local day of the last nightly work
    troubles: dict[str, str]  # a sentence for each part that is not working


class Recipient(NamedTuple):
    """What the page says of a broker. It holds no secret."""

    name: str | None
    host: str
    is_encrypted: bool
    discovery: bool
    takes_answers: bool
    takes_modes: bool

    @classmethod
    def of(cls, broker: Broker) -> Recipient:
        host = broker.address[0]
        return cls(broker.name, host, broker.is_encrypted, broker.discovery, broker.takes_answers, broker.takes_modes)


def read_recipients(connection: Connection) -> list[Recipient]:
    return [Recipient(*each) for each in connection.scalar(select(service_row.c.recipients)) or ()]


def read_service(connection: Connection) -> ServiceState | None:
    row = connection.execute(select(*service_row.c[ServiceState._fields])).first()
    return ServiceState(*row) if row else None


def write_service(connection: Connection, **values: object) -> None:
    if not connection.execute(service_row.update(), values).rowcount:
        connection.execute(service_row.insert(), values)
