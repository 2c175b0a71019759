"""Which of the service's parts are not working: said once in the log, and kept for `status` until they work again."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock

from ..home.errors import KettleonError, StoreError, log_failure
from ..home.phrases import listed
from ..store.database import Store
from ..store.service import write_service

log = logging.getLogger(__name__)


class JobFailures:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, Lock()
        self._causes: dict[str, str] = {}  # by part
        self._stored: dict[str, str] | None = None

    @contextmanager
    def watching(self, part: str) -> Iterator[None]:
        """One part's error must not stop the others."""
        try:
            yield
        except Exception as error:
            self.report(part, error)
        else:
            self.report(part, None)

    def report(self, part: str, error: Exception | None) -> None:
        with self._lock:
            if error is None:
                if self._causes.pop(part, None):
                    log.info("%s works again", part)
            else:
                self._add(part, error)
            self._save()

    def withdraw(self, part: str) -> None:
        """For a part that is no longer tried, and so can be said neither to fail nor to work."""
        with self._lock:
            self._causes.pop(part, None)
            self._save()

    def _add(self, part: str, error: Exception) -> None:
        explained = isinstance(error, KettleonError)  # any other message could hold a token, or someone's movements
        cause = str(error) if explained else f"unexpected {type(error).__name__}; the log says where"
        if self._causes.get(part) != cause:
            self._causes[part] = cause
            if explained:
                log.warning("%s failed: %s.", part, cause)
            else:
                log_failure(part, error)

    def _save(self) -> None:
        """One cause is one sentence, however many parts it stops."""
        stopped: dict[str, list[str]] = {}
        for part, cause in self._causes.items():
            stopped.setdefault(cause, []).append(part)
        sentences = {
            first: f"{listed([first, *(part[0].lower() + part[1:] for part in others)])} failed: {cause}."
            for cause, (first, *others) in stopped.items()
        }
        if self._stored != sentences:
            with suppress(StoreError):  # a full disk, which the next report may find cleared
                with self._store.writing() as connection:
                    write_service(connection, troubles=sentences)
                self._stored = sentences
