"""The arguments of the commands that write and use records."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from cutline.cli.flags import add_flag, add_option_flags
from cutline.core.options import every_option
from cutline.core.options.declaration import options_of
from cutline.core.options.parsing import SCALES
from cutline.core.records.use.dialects import DIALECTS
from cutline.core.report.journal.format import FigureFormat


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace files that exist")


def add_details(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--details",
        type=Path,
        metavar="FILE",
        help="a TOML file of the record's fields, such as question, nouns, criteria and triggers",
    )


def _add_documents(parser: ArgumentParser, formats: str) -> None:
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        metavar="PATH",
        action="extend",
        nargs="+",
        default=[],
        help=f"a file to write; {formats} picks the format; repeats",
    )
    add("--paper", choices=("a4", "letter"), type=str.lower, default="a4", help="(%(default)s)")
    add_force(parser)


def _add_outputs(parser: ArgumentParser) -> None:
    _add_documents(parser, ".json, .pdf, .html or, for a copy to edit, .docx")
    parser.add_argument(
        "--export", type=Path, metavar="FOLDER", help="save the figures, and the tables as CSV"
    )


def _add_record(parser: ArgumentParser) -> None:
    parser.add_argument("record", type=Path, metavar="RECORD", help="its JSON, PDF or HTML")


def _add_new_data(parser: ArgumentParser) -> None:
    _add_record(parser)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("--score", metavar="COL", help="the score's column, if it has another name here")
    add("--scale", choices=SCALES, help="the score's units here; the cut-off is converted to them")
    for name in ("sheet", "encoding", "date_order"):
        add_flag(add, every_option()[name])
    for name, whose in (("person", "person's"), ("onset", "onset's")):
        add_flag(add, every_option()[name], f"the {whose} column, if it has another name here")


def record(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("--rationale", metavar="TEXT", help="why this choice; needed, here or in the details")
    add_details(parser)
    add(
        "--reply",
        metavar="ANSWER",
        action="extend",
        nargs="+",
        default=[],
        help="an answer to a shared page, as a file or the pasted line; repeats",
    )
    add("--replaces", type=Path, metavar="RECORD", help="the record that this one replaces")
    _add_outputs(parser)
    add_option_flags(parser)


def report(parser: ArgumentParser) -> None:
    _add_record(parser)
    parser.add_argument("--sql", action="store_true", help="print the rule as a SQL condition")
    parser.add_argument(
        "--dialect", metavar="NAME", help=f"write it, with guards, for {', '.join(DIALECTS)}"
    )
    parser.add_argument("--methods", action="store_true", help="print a paragraph for a paper")
    _add_outputs(parser)
    journal = parser.add_argument_group("figures for a journal, with --export")
    for each in options_of(FigureFormat).values():
        add_flag(journal.add_argument, replace(each, default=False if each.is_switch else None))


def verify(parser: ArgumentParser) -> None:
    _add_record(parser)
    parser.add_argument("file", type=Path, metavar="FILE", help="its data, in any order or format")
    add_flag(
        parser.add_argument, every_option()["join"], "its second file, unless that is beside FILE"
    )


def apply(parser: ArgumentParser) -> None:
    _add_new_data(parser)
    add_flag(parser.add_argument, every_option()["at"], "the time's column, if it has another name")
    parser.add_argument(
        "--out", type=Path, metavar="PATH", required=True, help="the copy, with one more column"
    )
    add_force(parser)


def review(parser: ArgumentParser) -> None:
    _add_new_data(parser)
    add = parser.add_argument
    add("--outcome", metavar="COL", help="the outcome's column, if it has another name here")
    add("--positive", metavar="LABEL", help="the event's label, if it is another here")
    add_flag(add, every_option()["prevalence"], "reweight the new rows to this share of events")
    add_flag(add, every_option()["weight"], "the weights' column, if it is not the record's")
    for name in ("missing", "at_limit", "join", "on"):
        add_flag(add, every_option()[name])
    add_flag(add, every_option()["at"], "each row's date, to follow the rule over time")
    add("--every", choices=("week", "month", "quarter"), type=str.lower, help="(month)")
    add("--json", action="store_true", help="print strict JSON")
    _add_documents(parser, ".pdf or .html")
