"""`kettleon demo`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def demo(
    db: Annotated[Path, typer.Option(metavar="FILE", help="Where to keep the results.")] = Path("demo.db"),
    serve: Annotated[
        bool | None, typer.Option(help="Then serve the family's page, until Ctrl-C. By default, on a terminal only.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For the page; 0 takes any free one.")] = 0,
    seed: int = 0,
) -> None:
    """Simulate a two-resident home, replay it with no labels, and show the result.

    Example: kettleon demo
    """
    import shlex

    from ...evaluation.demo import STORY, discard_earlier_demo, simulate_demo
    from ...home.web_settings import WebSettings
    from ..replaying import replay_and_summarise
    from ..showing import show

    simulation = simulate_demo(seed)
    discard_earlier_demo(db, simulation)
    print(STORY, end="\n\n", flush=True)
    replay_and_summarise(db, simulation.home, simulation.events)
    where = f"--db {shlex.quote(str(db))}"
    print(f'\nAsk it something: kettleon sql "SELECT resident, activity, local_since FROM residents" {where}')
    if serve or (serve is None and sys.stdin.isatty() and sys.stdout.isatty()):
        show(db, WebSettings(port=port))
    else:
        print(f"See the family's page: kettleon serve {where}")
