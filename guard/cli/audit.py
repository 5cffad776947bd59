"""``guard audit``"""

import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from guard.cli.options import ConfigOption, JsonOption, load_settings


def command(
    files: Annotated[list[Path], typer.Argument(help="Transcripts.")],
    strict: Annotated[
        bool, typer.Option("--strict", help="The transcript is all that the bot knew.")
    ] = False,
    jobs: Annotated[int, typer.Option(min=0, help="Processes; 0 is one a core.")] = 1,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check every reply in transcripts."""
    from guard.audit.checking import Checking
    from guard.audit.intake import Reading
    from guard.audit.reports.data import write_json
    from guard.audit.reports.summary import summarise
    from guard.audit.results import Results
    from guard.audit.run import audit
    from guard.audit.source import find_inputs
    from guard.audit.workers import workers

    checking = Checking(load_settings(config), strict=strict)
    with TemporaryDirectory() as scratch, closing(Results(Path(scratch))) as results:
        with workers(jobs) as mapper:
            audit(find_inputs(files, Path(scratch)), results, Reading(), checking, mapper)
        write_json(sys.stdout, results, summarise(results))
