"""`kettleon benchmark`"""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def benchmark(
    topics: Annotated[list[str] | None, typer.Argument(help="Which to run, or `all`. With none, lists them.")] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", exists=True, file_okay=False, help="Recordings, in `homes/` and `casas/`."),
    ] = None,
) -> None:
    """Measure speed and accuracy on this machine, beside the alternatives. Exits with 1 if a floor is missed.

    Example: kettleon benchmark replay interfaces
    """
    from ...evaluation.benchmarks import catalogue
    from ...home.errors import InputError

    known = catalogue.topics()
    if not topics:
        print(
            "\n".join(
                f"{topic:16} {module.__doc__.splitlines()[0]}" for topic, module in known.items() if module.__doc__
            )
        )
        return
    if unknown := set(topics) - {*known, "all"}:
        raise InputError(f"there is no benchmark called {', '.join(sorted(unknown))}; try {', '.join(known)}")
    short = False
    for topic in known if "all" in topics else topics:
        print(f"{topic}:", flush=True)
        for figure in known[topic].run(data):
            print(f"  {figure}", flush=True)
            short |= figure.falls_short
    raise typer.Exit(short)
