"""`cutline` with no command."""

from argparse import Namespace

from cutline.cli.flags import given_options
from cutline.core.errors import CutlineError
from cutline.desktop.startup.launch import open_window


def window(arguments: Namespace) -> int:
    if arguments.version:
        from importlib.metadata import version

        print(f"cutline {version('cutline')}")
        return 0
    if arguments.file is not None and not arguments.file.exists():
        raise CutlineError(
            f"There is no file or command “{arguments.file}”.", "See “cutline --help”."
        )
    open_window(arguments.file, *given_options(arguments))
    return 0
