"""A message for a channel that has no buttons."""

from __future__ import annotations

from ...home.messages import Message


def without_buttons(message: Message, page_url: str | None) -> str:
    """The body, and how else to answer it."""
    if not message.buttons:
        return message.body
    command = f"kettleon alerts acknowledge {message.buttons[0].case}"
    return f"{message.body}\n\nTo answer, open {page_url or 'the Kettleon page'} or run: {command}"
