"""The declared options as flags."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from cutline.core import options
from cutline.core.errors import CutlineError
from cutline.core.options import ChoiceOptions, DataOptions
from cutline.core.options.declaration import Option
from cutline.core.options.spelling import as_flag


def add_flag(add_argument: Callable[..., object], option: Option, help: str = "") -> None:
    def parse(text: str) -> Any:
        try:
            return option.parse(text)
        except CutlineError as error:
            raise ArgumentTypeError(error.cause) from None

    form: dict[str, Any] = {"type": parse, "metavar": option.metavar, "default": option.default}
    if option.is_switch:
        form = {"action": "store_true"}
    elif option.repeats:
        form |= {"action": "append", "default": []}
    elif isinstance(option.metavar, tuple):
        form["nargs"] = len(option.metavar)
    add_argument(as_flag(option.name), dest=option.name, help=help or option.help, **form)


def add_option_flags(parser: ArgumentParser) -> None:
    for title, declared in (
        ("data (inferred where one reading is clearly right)", options.data_options()),
        ("choice", options.choice_options()),
    ):
        group = parser.add_argument_group(title)
        for option in declared.values():
            add_flag(group.add_argument, option)


def given_options(arguments: Namespace) -> tuple[DataOptions, ChoiceOptions]:
    given = vars(arguments).items()
    return options.grouped({name: tuple(x) if isinstance(x, list) else x for name, x in given})
