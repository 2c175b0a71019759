"""Files that hold secrets."""

from pathlib import Path

from ...home.errors import InputError


def write_private(path: Path, text: str) -> None:
    """Only its owner can read it, from the first byte, and it replaces an old one whole or not at all."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600, exist_ok=False)
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
