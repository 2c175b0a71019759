"""`kettleon evaluate`"""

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
    logs: Annotated[
        list[Path],
        typer.Argument(
            metavar="LOG...",
            help="Labelled CASAS logs of one home, or a folder for each home, with events.txt, home.yaml "
            "and labels.csv.",
        ),
    ],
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
            help="Names, `all`, or your own as module:Class. By default all for segments, else `default` and the HMMs; "
            "for over two residents, only the joint one. Transfer has only `default`.",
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
    predictions: Annotated[Path | None, typer.Option(metavar="FILE", help="Write every answer as CSV.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Of the folds and the models.")] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Processes. By default one a core.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://host:8786.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="A list with an object for each model.")] = False,
    date_order: DateOrderOption = None,
    encoding: EncodingOption = "utf-8",
    force: ForceOption = False,
) -> None:
    """Score models on labelled logs.

    Example: kettleon evaluate annotated --protocol segments --models default,naive-bayes
    """
    import json

    from ...adapters.dialect import Dialect
    from ...adapters.private_file import check_destination
    from ...evaluation import experiment as experiments
    from ...evaluation.predictions import write_predictions
    from ...evaluation.protocols.trial import Trial
    from ...evaluation.tables import tables
    from ...home.errors import InputError
    from .. import evaluation
    from ..replay import progress_bar

    experiment = experiments.Experiment(
        logs,
        protocol,
        config=config,
        labels=labels,
        train_days=train_days,
        thin=evaluation.counts(thin),
        paper=paper,
        source_log=source_log or (),
        source_config=source_config,
        source_labels=source_labels,
        skip_days=skip_days,
        dialect=Dialect(date_order, encoding),
    )
    if plot and not thin:
        raise InputError("--plot draws accuracy against the number of sensors, so it needs --thin, such as 1,2,3")
    if jobs and scheduler:
        raise InputError("--jobs counts processes here, and a cluster has its own workers; leave one of them out")
    outputs = [path.resolve() for path in (plot, confusion, predictions) if path]
    if len(set(outputs)) < len(outputs):
        raise InputError("--plot, --confusion and --predictions each need a file of their own")
    for picture in filter(None, (plot, confusion)):
        from ...evaluation.plots import check_format

        check_format(picture)
        check_destination(picture, "plot", force, experiment.inputs)
    if predictions:
        check_destination(predictions, "file of predictions", force, experiment.inputs)

    names = evaluation.model_names(models, with_baselines=protocol != Protocol.TRANSFER and not as_json)
    with evaluation.printing_to_stderr(), progress_bar("Scoring") as on_progress:
        scores = experiments.evaluate(experiment, Trial(names, seed, jobs or -1, on_progress, scheduler))
    print(json.dumps([score.as_json() for score in scores], indent=1) if as_json else tables(scores))
    if predictions:
        write_predictions(scores, predictions)
    evaluation.draw(scores, confusion, plot)
