"""`cutline evaluate`."""

import atexit
import gc
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.cli.flags import given_options, ignored_options
from cutline.cli.output import print_json, print_warning
from cutline.cli.terminal import terminal_progress
from cutline.core import reading
from cutline.core.data.caveat import Caveat
from cutline.core.decision.comparing.primary import with_primary
from cutline.core.decision.decision import Decision, decide
from cutline.core.decision.specs import with_leading_score
from cutline.core.evidence.analysis import analyse
from cutline.core.files import write_atomically
from cutline.core.records.use.as_current import choice_from, covariates_for
from cutline.core.report.json_report import evaluation
from cutline.core.report.render.delimited import csv_bytes
from cutline.core.report.tables.cutoff_tables import all_thresholds
from cutline.core.report.terminal import plain_report

if TYPE_CHECKING:
    from cutline.core.records.details_file import Request


def request_from(arguments: Namespace, **flags: str | None) -> "Request":
    """The details file, with any of its keys that were given as flags instead."""
    # Imported late: it brings pydantic, which a plain evaluation can do without.
    from cutline.core.records.details_file import read_details, request_of

    given = read_details(arguments.details) if arguments.details else {}
    return request_of(given | {key: x for key, x in flags.items() if x is not None})


def decision_from(
    arguments: Namespace, request: "Request | None", *, hashed: bool = True
) -> Decision:
    data, asked = given_options(arguments)
    with terminal_progress() as progress:
        data, wanted = with_leading_score(data, asked), partial(covariates_for, asked)
        cohort = reading.read_cohort(arguments.file, data, progress, hashed=hashed, wanted=wanted)
        cohort = cohort.noting(ignored_options(arguments))
        choice = choice_from(asked, cohort)
        if request is not None:
            choice = request.applied_to(choice, cohort)
        cohort = with_primary(cohort, choice, progress)
        return decide(analyse(cohort, choice.settings, progress), choice)


def files_read(arguments: Namespace) -> list[Path | None]:
    data, asked = given_options(arguments)
    named = (Path(each) for each in (data.join, asked.current) if each)
    return [arguments.file, arguments.details, *named]


def evaluate(arguments: Namespace) -> int:
    # Looking for cycles among the libraries' objects would hold up the exit by a tenth of a second.
    atexit.register(gc.freeze)
    if arguments.table:
        from cutline.core.records.saving import check_targets  # It too brings pydantic.

        check_targets([arguments.table], (), force=arguments.force, inputs=files_read(arguments))
    request = request_from(arguments) if arguments.details else None
    decision = decision_from(arguments, request, hashed=False)
    if arguments.table:
        write_atomically(arguments.table, csv_bytes(all_thresholds(decision)))
        if arguments.table.suffix.lower() not in ("", ".csv", ".txt"):
            title = f"“{arguments.table.name}” holds CSV"
            print_warning(Caveat("ignored-option", title, "End its name in .csv, to show that."))
    if arguments.json:
        print_json(evaluation(decision))
    else:
        print(plain_report(decision, everything=arguments.all))
        if not arguments.all:
            print("\nAdd --all for the measures, the other rules, the models and the groups.")
    return 0
