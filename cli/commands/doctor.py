"""`kettleon doctor`"""

import typer

from ..options import ConfigOption, DatabaseOption

app = typer.Typer()


@app.command()
def doctor(config: ConfigOption = None, db: DatabaseOption = None) -> None:
    """Check the whole set-up, and say how to mend what is wrong. It changes nothing and sends nothing.

    Example: kettleon doctor --config config.yaml
    """
    from ..setup.checks import examine
    from ..terminal import printable

    failed = False
    for check in examine(config, db):
        print(f"{check.level:<8}{check.topic:<12}{printable(check.text)}", flush=True)
        failed |= check.level == "FAILED"
    raise typer.Exit(int(failed))
