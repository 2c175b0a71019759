"""Keeps one name for each basic activity in the estimates, when labels spell it their own way."""

from __future__ import annotations

from sqlalchemy import Connection, select

from ..home.activity_names import FORMS
from ..home.beliefs import Hindsight
from ..home.clock import DAY
from .estimates import concurrent_spans, estimates

_LOOKED_THROUGH = 28 * DAY  # to notice a change of name without reading every estimate each minute


def respell(connection: Connection, account: Hindsight, since: float) -> None:
    """Estimates under a name that `account` no longer has, such as `sleeping`, take the one that it has, `sleep`.

    `since` is the start of what was just written.
    """
    if not account.names:
        return
    disused = {form for forms in FORMS.values() for form in forms} - set(account.names)
    lately = select(*estimates.c["activity", "category"]).where(estimates.c.started_at >= since - _LOOKED_THROUGH)
    found = connection.execute(lately.where(estimates.c.activity.in_(disused)))
    if not any(row.activity in FORMS.get(row.category, ()) for row in found.all()):
        return
    for category, name in account.category_names.items():
        for table in (estimates, concurrent_spans):
            outdated = table.c.category == category, table.c.activity.in_(disused & FORMS.get(category, set()))
            connection.execute(table.update().prefix_with("OR REPLACE").where(*outdated).values(activity=name))
