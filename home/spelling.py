"""Names as people type them: which are the same, what a mistyped one was meant to be, and short lists of them."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from unicodedata import normalize

from .errors import InputError
from .limits import MAX_NAME_LENGTH

_MOST_CHOICES = 20
_ALIKE = 0.65  # difflib's own 0.6 takes "radar" for "alarm"


def same_word(word: str, choices: Iterable[str]) -> str:
    """The choice that differs from `word` only by letter case, spaces or hyphens; otherwise `word` itself."""
    choices = list(choices)
    return word if word in choices else {_plain(choice): choice for choice in choices}.get(_plain(word), word)


def likeliest(word: str, choices: Iterable[str]) -> str | None:
    spelt = {_plain(choice): choice for choice in choices}
    return next((spelt[close] for close in get_close_matches(_plain(word), spelt, 1, _ALIKE)), None)


def suggestion(word: str, choices: Collection[str]) -> str:
    """The end of an error message: the likeliest choice, or else all of them."""
    meant = likeliest(word, choices)
    return f"did you mean '{meant}'?" if meant else f"choose from {listed(choices, _MOST_CHOICES)}"


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def activity_key(name: str) -> str:
    """Such as `watching_tv` for "Watching TV"."""
    key = "_".join(name.lower().split())
    if not 0 < len(key) <= MAX_NAME_LENGTH or not is_printable(key):
        raise InputError(f"the activity needs a name, of at most {MAX_NAME_LENGTH} printable characters")
    return key


def is_printable(text: str) -> bool:
    """Persian, Hindi and emoji need the joiners, which Python does not count as printable."""
    return text.replace("\N{ZERO WIDTH JOINER}", "").replace("\N{ZERO WIDTH NON-JOINER}", "").isprintable()


def _plain(word: str) -> str:
    return "_".join(normalize("NFKC", word).casefold().replace("-", " ").split())
