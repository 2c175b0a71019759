"""Keeps users' text from being run as a formula when a CSV file is opened."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def safe_cell(value: object) -> object:
    """Numbers pass as they are; text that a spreadsheet would evaluate gets a leading apostrophe."""
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))):
        return f"'{value}"
    return value
