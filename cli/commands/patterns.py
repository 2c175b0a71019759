"""`kettleon patterns`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, DateOrderOption, EncodingOption, database_path

app = typer.Typer()


@app.command()
def patterns(
    logs: Annotated[
        list[Path] | None, typer.Argument(metavar="[LOG...]", help="Labelled CASAS logs, in place of a database.")
    ] = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
    labels: Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV of labels for the logs.")] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Signatures for each activity.")] = 3,
    rules: Annotated[bool, typer.Option("--rules", help="Print a decision tree's rules instead.")] = False,
    date_order: DateOrderOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """List each resident's signatures: what sets each of their activities apart.

    Example: kettleon patterns --db home.db
    """
    from ...adapters.dialect import Dialect
    from ...home.errors import InputError
    from .. import signatures
    from ..terminal import printable

    if logs and db:
        raise InputError("give either logs or --db, not both")
    if labels and not logs:
        raise InputError("--labels goes with logs; `kettleon replay --labels` adds labels to a database")
    if logs:
        source = signatures.from_logs(logs, labels, config, Dialect(date_order, encoding))
    else:
        source = signatures.from_database(database_path(db, config))
    for note in source.notes:
        print(printable(note), file=sys.stderr)
    for line in signatures.tree_rules(source) if rules else signatures.in_words(source, top):
        print(printable(line))
