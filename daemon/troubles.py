"""Which of the service's parts are not working: said once in the log, and kept for `status` until they work again."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock

from ..home.errors import KettleonError, StoreError
from ..home.failures import log_failure
from ..store.database import Store
from ..store.service import write_service

log = logging.getLogger(__name__)


class Troubles:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, Lock()
        self._current: dict[str, str] = {}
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
                if self._current.pop(part, None):
                    log.info("%s works again", part)
            else:
                self._add(part, error)
            if self._stored != self._current:
                with suppress(StoreError):  # a full disk, which the next report may find cleared
                    with self._store.writing() as connection:
                        write_service(connection, troubles=self._current)
                    self._stored = dict(self._current)

    def _add(self, part: str, error: Exception) -> None:
        explained = isinstance(error, KettleonError)  # any other message could hold a token, or someone's movements
        sentence = f"{part} failed: {error if explained else f'unexpected {type(error).__name__}; the log says where'}."
        if self._current.get(part) != sentence:
            self._current[part] = sentence
            if explained:
                log.warning("%s", sentence)
            else:
                log_failure(part, error)
