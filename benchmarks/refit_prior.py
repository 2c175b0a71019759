"""`python -m benchmarks.refit_prior`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kettleon.adapters.private_file import check_destination, replacing
from kettleon.cli.options import ForceOption
from kettleon.home.errors import KettleonError

from .alerting import prior
from .recorded_home import RecordedHome

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.command()
def refit_prior(
    homes: Annotated[
        list[Path],
        typer.Argument(metavar="FOLDER...", exists=True, file_okay=False, help="Each with home.yaml and events.txt."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="Where to write the fitted model.")],
    force: ForceOption = False,
) -> None:
    """Fit the model of silences that the inactivity alert starts from.

    Example: python -m benchmarks.refit_prior data/homes/tihm-* --out prior.npz
    """
    check_destination(out, "fitted model", force)
    examples = [prior.examples(RecordedHome.read(folder), seed) for seed, folder in enumerate(homes)]
    hazard = prior.fit(examples)
    with replacing(out) as draft:
        prior.save(hazard, draft)
    print(f"Wrote {out}, from {sum(len(home.length) for home in examples):,} silences in {len(homes)} homes.")


if __name__ == "__main__":
    try:
        app(prog_name="python -m benchmarks.refit_prior")
    except KettleonError as error:
        sys.exit(str(error))
