"""What the window says when a change to the rule clears something, or alters what it counts."""

from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.decision.keep_choice import cleared, safety_targets, typed_cutoffs
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined, listed


def _has_cleared(lost: list[str]) -> str:
    return f"That change has cleared {listed(lost)}." * bool(lost)


def what_was_cleared(before: Decision, now: Decision) -> str:
    """After a change of columns. Empty if it kept everything."""
    return _has_cleared(cleared(before, now))


def side_effects(old: Choice, now: Decision) -> str:
    """Of another kind of rule, or of other actions. Empty if there are none."""

    def shape(choice: Choice) -> object:
        kinds = choice.second_test, choice.row_costs, choice.pathway
        searched = choice.pathway and choice.pathway.searched
        return choice.actions, choice.by, searched, *map(bool, kinds)

    if shape(old) == shape(new := now.choice):
        return ""
    parts = {"elicitation": "your answers in “Help me decide”", "plausible": "the plausible range"}
    lost = [
        name
        for field, name in parts.items()
        if {getattr(x, field) for x in old.steps} - {None, *(getattr(x, field) for x in new.steps)}
    ]
    lost += ["a safety target"] * bool(safety_targets(old) - safety_targets(new))
    # A pathway that was made from cut-offs has them among its numbers.
    may_lose_typed = new.row_costs or (old.by and not new.pathway)
    lost += ["a cut-off that was typed"] * bool(
        may_lose_typed and typed_cutoffs(old) - typed_cutoffs(new)
    )
    is_weighed = any(each.stated for each in old.steps) and not old.second_test
    lost += ["the cost ratio"] * bool(new.row_costs and not old.row_costs and is_weighed)
    if old.second_test and not new.second_test:
        is_kept = old.second_test.preference in [each.stated for each in new.steps]
        lost.append("the second test" + " with its cost ratio" * (not is_kept))
    lost += ["the rounding"] * bool(old.round_to and not new.round_to)
    counted = listed(words_of(now).participles[1:], "or")
    is_recounted = new.capacity is not None and len(new.actions) != len(old.actions)
    capacity = f"The capacity now counts everyone who is {counted}."
    return joined(_has_cleared(lost), capacity * is_recounted)
