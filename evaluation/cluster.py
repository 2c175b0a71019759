"""Points joblib at a Dask cluster."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import metadata

from joblib import parallel_config

from ..home.errors import InputError

WAIT = 10  # seconds, for the scheduler and then for its first worker


@contextmanager
def on_cluster(address: str, shared: Sequence[object]) -> Iterator[None]:
    """Each of `shared` is sent to the workers once, and not with every call that takes it."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs Dask; in Kettleon's source folder, run `pip install '.[cluster]'`") from None
    try:
        client = Client(address, timeout=WAIT)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); give the address that `dask scheduler` printed"
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT)
        except TimeoutError:
            raise InputError(f"the scheduler at {address} has no worker; start one: dask worker {address}") from None
        ours = metadata.version("kettleon")
        for worker, theirs in client.run(metadata.version, "kettleon", on_error="return").items():  # pyright: ignore[reportAttributeAccessIssue]
            if theirs != ours:
                found = f"has Kettleon {theirs}" if isinstance(theirs, str) else "lacks Kettleon"
                raise InputError(f"the worker at {worker} {found}; install {ours} on every worker")
        with parallel_config("dask", client=client, scatter=list(shared)):
            yield
