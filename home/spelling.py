"""Words in messages: what a mistyped one was meant to be, and lists that stay short."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES = 20


def same_word(word: str, choices: Iterable[str]) -> str:
    """The choice that differs from `word` only by letter case, spaces or hyphens; otherwise `word` itself."""
    choices = list(choices)
    return word if word in choices else {_plain(choice): choice for choice in choices}.get(_plain(word), word)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of an error message: the likeliest choice, or else all of them."""
    spelt = {_plain(choice): choice for choice in choices}
    if close := get_close_matches(_plain(word), spelt, n=1):
        return f"did you mean '{spelt[close[0]]}'?"
    return f"choose from {listed(spelt.values(), _MOST_CHOICES)}"


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def _plain(word: str) -> str:
    return "_".join(word.casefold().replace("-", " ").split())
