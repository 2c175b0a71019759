"""What only the user can say about how their files were saved. Neither is ever guessed."""

from typing import Literal, NamedTuple

DateOrder = Literal["dmy", "mdy"]


class Dialect(NamedTuple):
    date_order: DateOrder | None = None  # with none, a date such as 13/01/2024 must show it
    encoding: str = "utf-8"


PLAIN = Dialect()
