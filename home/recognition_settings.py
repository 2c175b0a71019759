"""The `recognition` section."""

from .section import Section


class RecognitionSettings(Section):
    model: str = "default"
