"""What can go wrong with Home Assistant, by cause."""

from ...home.errors import KettleonError


class HomeAssistantError(KettleonError):
    """It cannot be reached, or the connection broke."""


class NotAnsweringError(HomeAssistantError):
    """The connection is open, but nothing comes: Home Assistant is frozen, or the network is."""


class TokenRejectedError(HomeAssistantError):
    """Each attempt shows the household a warning and counts toward a ban, so it must not be repeated fast."""


class RefusedError(HomeAssistantError):
    """It answered a command with an error."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code
