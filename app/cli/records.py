"""`cutline record`, `report`, `verify`, `apply` and `review`."""

import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from cutline.cli.evaluate import decision_from, files_read, request_from
from cutline.cli.flags import ignored_options
from cutline.cli.output import print_exactly, print_json, print_warning
from cutline.cli.terminal import terminal_progress
from cutline.core.errors import CutlineError
from cutline.core.records.building import build_record, require_rationale
from cutline.core.records.checking import verifying
from cutline.core.records.checking.new_outcomes import NewOutcomes
from cutline.core.records.document import exporting
from cutline.core.records.document.excerpts import methods_of
from cutline.core.records.document.first_page import CHANGED
from cutline.core.records.format.sniff import WORD
from cutline.core.records.loading import load_record
from cutline.core.records.record import Record
from cutline.core.records.red_flags import not_repeated
from cutline.core.records.saving import check_targets, rendered, save_record, spare_study
from cutline.core.records.use import applying, sql
from cutline.core.records.use.new_data import NewData
from cutline.core.report.journal.format import FigureFormat, figure_format
from cutline.core.report.json_report import warning
from cutline.core.report.text.words import joined
from cutline.core.sharing.answers import received, with_replies

DIFFERS = 1


def _load_for_use(path: Path) -> Record:
    saved = load_record(path)
    if saved.page == "changed":
        print(f"Warning: {verifying.PAGE_CHANGED}", file=sys.stderr)
    if saved.status == "draft":
        print(f"Warning: {verifying.ONLY_A_DRAFT}", file=sys.stderr)
    return saved


def _check_outputs(arguments: Namespace, inputs: list[Path | None]) -> None:
    check_targets(arguments.out, force=arguments.force, inputs=inputs)
    if arguments.export:
        exporting.check_folder(arguments.export)


def _write(
    saved: Record, arguments: Namespace, inputs: list[Path | None], form: FigureFormat | None = None
) -> None:
    written, force = list(arguments.out), arguments.force
    if arguments.export:
        pages = rendered(saved, arguments.out, arguments.paper)
        folder = arguments.export
        made = exporting.export(saved, folder, form, force=force, inputs=inputs, along_with=pages)
        written.append(folder)
        if force and (others := exporting.left_over(folder, made)):
            print(f"Warning: {others}", file=sys.stderr)
    else:
        save_record(saved, arguments.out, paper=arguments.paper, force=force, inputs=inputs)
    print(f"Wrote record {saved.short_digest} to {', '.join(map(str, written))}.")


def record(arguments: Namespace) -> int:
    if not arguments.out:
        raise CutlineError("Say where to write the record.", "For example: --out decision.pdf.")
    replies = [received(each) for each in arguments.reply]
    inputs = [*files_read(arguments), arguments.replaces]
    _check_outputs(arguments, inputs)
    replaced = load_record(arguments.replaces).digest if arguments.replaces else None
    request = request_from(arguments, rationale=arguments.rationale, replaces=replaced)
    require_rationale(request.details)
    decision = with_replies(decision_from(arguments, request), request.details, replies)
    made = build_record(decision, request.details)
    _write(made, arguments, inputs)
    if all(each.suffix.lower() == WORD for each in arguments.out):
        print("Warning: A Word file is only a copy. Keep the record too, with --out decision.pdf.")
    if replies:
        views = len(decision.choice.stakeholders)
        kept = f"It keeps {views} {'view' if views == 1 else 'views'}."
        print(joined(kept, made.exhibits.sentences.get("stakeholders", "")))
    for each in (
        *made.exhibits.warnings,
        *not_repeated(made.exhibits.red_flags, made.exhibits.warnings),
    ):
        print(f"Warning: {each.title}.")
    return 0


def report(arguments: Namespace) -> int:
    wants_sql = arguments.sql or arguments.dialect is not None
    form = figure_format({each.name: vars(arguments)[each.name] for each in fields(FigureFormat)})
    if form and not arguments.export:
        raise CutlineError("Say which folder the figures go in.", "Give --export.")
    if not (arguments.out or arguments.export or wants_sql or arguments.methods):
        raise CutlineError(
            "Say what to make of the record.", "Give --out, --export, --sql or --methods."
        )
    _check_outputs(arguments, [arguments.record])
    saved = _load_for_use(arguments.record)
    if wants_sql:
        print_exactly(sql.sql_condition(saved, arguments.dialect))
        print(*sql.sql_notes(saved, arguments.dialect), sep="\n", file=sys.stderr)
    if arguments.methods:
        print_exactly(methods_of(saved))
    if not saved.is_intact:
        print(f"Warning: {CHANGED.title}. {CHANGED.message}", file=sys.stderr)
    if arguments.out or arguments.export:
        _write(saved, arguments, [arguments.record], form)
    return 0


def verify(arguments: Namespace) -> int:
    saved = load_record(arguments.record)
    with terminal_progress() as progress:
        result = verifying.verify(saved, arguments.file, progress, arguments.join)
    print(result)
    return DIFFERS if result.differences else 0


def apply(arguments: Namespace) -> int:
    from cutline.core.reading.copying import SUFFIXES

    inputs = (arguments.record, arguments.file)
    check_targets([arguments.out], SUFFIXES, force=arguments.force, inputs=inputs)
    saved = _load_for_use(arguments.record)
    spare_study(arguments.out, saved)
    new = NewData(*(vars(arguments)[each.name] for each in fields(NewData)))
    with terminal_progress() as progress:
        applied = applying.write_flagged(saved, arguments.file, arguments.out, new, progress)
    print(f"Wrote {arguments.out}. {applied}")
    for note in applied.notes:
        print_warning(note)
    return 0


def review(arguments: Namespace) -> int:
    from cutline.core.records.monitoring import report as reviewing

    new = NewOutcomes(*(vars(arguments)[each.name] for each in fields(NewOutcomes)))
    inputs = arguments.record, arguments.file, Path(new.join) if new.join else None
    check_targets(arguments.out, reviewing.SUFFIXES, force=arguments.force, inputs=inputs)
    saved = _load_for_use(arguments.record)
    with terminal_progress() as progress:
        result = reviewing.review(saved, arguments.file, new, progress)
    result.save(arguments.out, arguments.paper)
    if arguments.json:
        content = result.as_json()
        content["warnings"] += map(warning, ignored_options(arguments))
        print_json(content)
    else:
        print(result.as_text())
        if arguments.out:
            print(f"\nWrote {', '.join(map(str, arguments.out))}.")
    return DIFFERS if result.has_fired else 0
