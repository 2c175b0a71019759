"""The word of thanks after a form. The address carries only its key, so no link can put words on the page."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, Field

MESSAGES = {
    "corrected": "Saved. Kettleon will learn from it.",
    "confirmed": "Confirmed. Kettleon will learn from it.",
    "once": "Saved, for this once.",
    "undone": "Undone.",
    "skipped": "Skipped.",
    "named": "Named. Kettleon will learn from it.",
    "outdated": "That alert had ended or been answered since you saw it, so nothing was changed.",
}

Number = Annotated[int, Field(ge=1, le=2**62)]  # of a correction


class Notice(BaseModel):
    done: str | None = None
    undo: Number | None = None

    @property
    def message(self) -> str | None:
        return MESSAGES.get(self.done or "")
