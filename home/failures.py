"""Reports an unexpected error without its message, which could hold a token or someone's movements."""

import logging
import traceback

log = logging.getLogger(__name__)


def log_failure(part: str, error: BaseException) -> None:
    log.error("%s failed with %s at\n%s", part, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
