"""`kettleon refit-prior`"""

from pathlib import Path
from typing import Annotated

import typer

from ..options import ForceOption

app = typer.Typer()


@app.command()
def refit_prior(
    homes: Annotated[
        list[Path],
        typer.Argument(metavar="FOLDER...", exists=True, file_okay=False, help="Each with home.yaml and events.txt."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="Where to write the fitted model.")],
    force: ForceOption = False,
) -> None:
    """Fit the model of silences that the inactivity alert starts from. For developers and researchers.

    Example: kettleon refit-prior data/homes/tihm-* --out rules/silence/prior.npz
    """
    from ...evaluation.alerting import prior
    from ...evaluation.alerting.recordings import Recording
    from ..private_file import check_destination, replacing

    check_destination(out, "fitted model", force)
    examples = [prior.examples(Recording.read(folder), seed) for seed, folder in enumerate(homes)]
    hazard = prior.fit(examples)
    with replacing(out) as draft:
        prior.save(hazard, draft)
    print(f"Wrote {out}, from {sum(len(home.length) for home in examples):,} silences in {len(homes)} homes.")
