"""The word of thanks after a form. The address carries only its key, so no link can put words on the page."""

from __future__ import annotations

from collections.abc import Sequence

from pydantic import BaseModel, Field

MESSAGES = {
    "corrected": "Saved. Kettleon will learn from it.",
    "undone": "Undone.",
    "skipped": "Skipped.",
    "named": "Named. Kettleon will learn from it.",
    "outdated": "That alert had ended or been answered since you saw it, so nothing was changed.",
}


class Notice(BaseModel):
    done: str | None = None
    undo: str = Field("", pattern=r"^(\d{1,12}(\.\d{1,12}){0,9})?$")  # the ids of corrections

    @property
    def message(self) -> str | None:
        return MESSAGES.get(self.done or "")

    @property
    def corrections(self) -> list[int]:
        return [int(number) for number in self.undo.split(".") if number]


def undo_code(corrections: Sequence[int]) -> str:
    return ".".join(map(str, corrections))
