"""Finds what a mistyped word was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 20


def same_word(word: str, choices: Iterable[str]) -> str:
    """The choice that differs from `word` only by letter case, spaces or hyphens; otherwise `word` itself."""
    choices = list(choices)
    return word if word in choices else {_plain(choice): choice for choice in choices}.get(_plain(word), word)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of an error message: the likeliest choice, or else all of them."""
    spelt = {_plain(choice): choice for choice in choices}
    if close := get_close_matches(_plain(word), spelt, n=1):
        return f"did you mean '{spelt[close[0]]}'?"
    listed = ", ".join(list(spelt.values())[:_MOST_LISTED])
    return f"choose from {listed}{', ...' * (len(spelt) > _MOST_LISTED)}" if spelt else "there is none yet"


def _plain(word: str) -> str:
    return "_".join(word.casefold().replace("-", " ").split())
