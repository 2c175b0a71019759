"""`kettleon evaluate`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DateOrderOption, EncodingOption, ForceOption

app = typer.Typer()


class Protocol(StrEnum):
    SEGMENTS = "segments"
    LEAVE_ONE_OUT = "leave-one-out"
    FORWARD = "forward"
    TRANSFER = "transfer"


@app.command()
def evaluate(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Labelled CASAS logs.")],
    protocol: Annotated[
        Protocol,
        typer.Option(
            case_sensitive=False,
            help="segments: ten folds of the labelled stretches. leave-one-out: each log in turn, scored per event. "
            "forward: train on the first days, and score each later minute as the daemon would have named it. "
            "transfer: train on another home, and score each minute of this one beside the label-free model.",
        ),
    ],
    models: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Names, or `all`. By default all for segments, else `default` and the HMMs; for over two residents, "
            "only the joint one. Transfer has only `default`.",
        ),
    ] = None,
    config: ConfigOption = None,
    labels: Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV of resident,activity,start,end.")] = None,
    train_days: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="For forward. By default 70% of the labelled days.")
    ] = None,
    source_log: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="For transfer: the other home's log. May be repeated.")
    ] = None,
    source_config: Annotated[Path | None, typer.Option(metavar="FILE", help="The other home's config.")] = None,
    source_labels: Annotated[Path | None, typer.Option(metavar="FILE", help="The other home's labels.")] = None,
    skip_days: Annotated[
        int, typer.Option(min=0, metavar="N", help="For transfer: leave the first N labelled days unscored.")
    ] = 0,
    thin: Annotated[
        str | None, typer.Option(metavar="N,N", help="Also score the home thinned to so many slow room sensors.")
    ] = None,
    paper: Annotated[bool, typer.Option("--paper", help="For segments: table 2 of Phua 2011 beside ours.")] = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="With --thin, draw accuracy against N.")] = None,
    confusion: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the confusion matrices.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Of the folds and the models.")] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Processes. By default one a core.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="A list with an object for each model.")] = False,
    date_order: DateOrderOption = None,
    encoding: EncodingOption = "utf-8",
    force: ForceOption = False,
) -> None:
    """Score models on labelled logs.

    Example: kettleon evaluate annotated --protocol segments --models default,naive-bayes
    """
    import json

    from ...adapters.config_file import load_config
    from ...adapters.dialect import Dialect
    from ...evaluation.protocols.trial import Trial
    from ...evaluation.published import published
    from ...home.config import Home
    from ...home.errors import InputError
    from ...recognition.models.registry import BASELINES
    from .. import evaluation
    from ..replay import progress_bar
    from ..terminal import printable

    for wrong, message in (
        (paper and (protocol != Protocol.SEGMENTS or thin), "--paper needs --protocol segments, and no --thin"),
        (train_days and protocol != Protocol.FORWARD, "--train-days needs --protocol forward"),
        (thin and protocol not in (Protocol.SEGMENTS, Protocol.FORWARD), "--thin needs --protocol segments or forward"),
        (
            (source_log or source_config or source_labels or skip_days) and protocol != Protocol.TRANSFER,
            "--source-log, --source-config, --source-labels and --skip-days need --protocol transfer",
        ),
        (plot and not thin, "--plot draws accuracy against the number of sensors, so it needs --thin, such as 1,2,3"),
    ):
        if wrong:
            raise InputError(message)
    if plot or confusion:
        from ...adapters.private_file import check_destination
        from ...evaluation.plots import check_format

        for picture in filter(None, (plot, confusion)):
            check_format(picture)
            check_destination(picture, "plot", force, inputs=(*logs, *(source_log or ()), config, labels))
    home, source_home = (load_config(path).home if path else Home() for path in (config, source_config))
    dialect = Dialect(date_order, encoding)
    source = evaluation.EvaluationRequest(source_log, source_labels, source_home, dialect) if source_log else None
    request = evaluation.EvaluationRequest(
        logs, labels, home, dialect, evaluation.counts(thin), train_days, paper, source, skip_days
    )
    runs, notes = evaluation.PROTOCOLS[protocol](request)
    names = evaluation.model_names(models, protocol, runs[0].residents)
    baselines = () if protocol == Protocol.TRANSFER or (as_json and models) else BASELINES  # transfer brings its own
    trial = Trial([*names, *baselines], seed, jobs or -1)
    for note in notes:
        print(printable(note), file=sys.stderr)
    with progress_bar("Scoring") as on_progress:
        scores = evaluation.score(runs, trial, on_progress)

    if as_json:
        beside = [{"published": published(score)} if paper else {} for score in scores]
        print(json.dumps([score.as_json() | more for score, more in zip(scores, beside, strict=True)], indent=1))
    else:
        print("\n".join(evaluation.table_beside_paper(scores) if paper else evaluation.score_tables(scores)))
    evaluation.draw(scores, confusion, plot)
