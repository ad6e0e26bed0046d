"""Among several cut-offs, what is said of one of them names it."""

from collections.abc import Callable

from cutline.core.decision.decision import Decision
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined


def step_title(decision: Decision, title: str) -> str:
    return title if len(decision.steps) < 2 else f"{title}, for “{decision.choice.action}”"


def of_step(decision: Decision, said: str) -> str:
    """Sentences about the selected step. Empty if they are."""
    if not said or len(decision.steps) < 2:
        return said
    return f"At the cut-off for “{decision.choice.action}”: {said}"


def for_each_step(decision: Decision, say: Callable[[Decision], str], by: str = " ") -> str:
    """What holds at every step is said once."""
    steps = decision.each_step or [decision]
    said = [say(each) for each in steps]
    return said[0] if len(set(said)) == 1 else joined(*map(of_step, steps, said), by=by)


def step_key(decision: Decision, kind: str) -> str:
    """That of the selected step's table in a record. The first step's has no number."""
    return f"{kind}_{decision.choice.selected + 1}" if decision.choice.selected else kind


def kind_of(key: str) -> str:
    """A table's key without the number of its step, as "round" for "round_2"."""
    return key.rstrip("_0123456789")


def first_actions(decision: Decision) -> list[str]:
    """What is done to those under each action. After a second test, more get the outer two."""
    mildest, *middle, strongest = words_of(decision).participles
    at_once = " straight away" * bool(decision.choice.second_test)
    return [mildest + at_once, *middle, strongest + at_once]
