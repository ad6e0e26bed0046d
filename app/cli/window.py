"""`cutline` with no command."""

import os
from argparse import Namespace

from cutline.cli.flags import given_options, ignored_options
from cutline.cli.output import print_warning
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import ChoiceOptions, DataOptions
from cutline.core.paths import fault_in_path
from cutline.core.records.format.sniff import is_record
from cutline.desktop.startup.launch import open_window

_OWN_SETTINGS = Caveat(
    "ignored-option",
    "The options were ignored",
    "A record opens with its own settings.",
    advice="Change them in the window.",
)


def window(arguments: Namespace) -> int:
    if arguments.version:
        from importlib.metadata import version

        print(f"cutline {version('cutline')}")
        return 0
    if arguments.file is not None and not os.path.exists(arguments.file):
        if fault := fault_in_path(arguments.file):
            raise CutlineError(f"“{arguments.file}” could not be opened: {fault}.")
        raise CutlineError(
            f"There is no file or command “{arguments.file}”.", "See “cutline --help”."
        )
    data, asked = given_options(arguments)
    for caveat in ignored_options(arguments):
        print_warning(caveat)
    has_options = (data, asked) != (DataOptions(), ChoiceOptions())
    if has_options and arguments.file and is_record(arguments.file):
        print_warning(_OWN_SETTINGS)
    open_window(arguments.file, data, asked)
    return 0
