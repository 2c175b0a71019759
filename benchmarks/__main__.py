"""`python -m benchmarks`"""

import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from kettleon.home.errors import InputError, KettleonError

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def topics() -> dict[str, ModuleType]:
    names = (found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.name != "__main__")
    modules = {name: import_module(f"benchmarks.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "run")}


@app.command()
def benchmark(
    names: Annotated[list[str] | None, typer.Argument(help="Which to run, or `all`. With none, lists them.")] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", exists=True, file_okay=False, help="Recordings, in `homes/` and `casas/`."),
    ] = None,
) -> None:
    """Measure speed and accuracy on this machine, beside the alternatives. Exits with 1 if a floor is missed.

    Example: python -m benchmarks replay interfaces
    """
    known = topics()
    if not names:
        for name, module in known.items():
            print(f"{name:16} {str(module.__doc__).splitlines()[0]}")
        return
    if unknown := set(names) - {*known, "all"}:
        raise InputError(f"there is no benchmark called {', '.join(sorted(unknown))}; try {', '.join(known)}")
    short = False
    for name in known if "all" in names else names:
        print(f"{name}:", flush=True)
        for figure in known[name].run(data):
            print(f"  {figure}", flush=True)
            short |= figure.falls_short
    raise typer.Exit(short)


if __name__ == "__main__":
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # as the `kettleon` command does
    try:
        app(prog_name="python -m benchmarks")
    except KettleonError as error:
        sys.exit(str(error))
