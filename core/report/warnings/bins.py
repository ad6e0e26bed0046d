"""What it means for the results that a score was counted in bins."""

from collections.abc import Iterator

from cutline.core.data.caveat import Caveat
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import Decision
from cutline.core.evidence.measures.binning_error import auroc_error, has_coarse_bins
from cutline.core.evidence.model import Model
from cutline.core.report.text import numbers
from cutline.core.report.text.words import joined, listed


def bin_width(model: Model) -> str:
    units = model.units
    assert units.bins is not None
    width = units.bins.width / (100 if units.scale == "percent" else 1)
    return numbers.threshold(float(width), True) if units.is_risk else units.spelled(float(width))


def coarse_bins(decision: Decision) -> Iterator[Caveat]:
    if coarse := [f"“{x.name}”" for x in decision.analysis.reported.models if has_coarse_bins(x)]:
        yield Caveat(
            "coarse-bins",
            f"The bins are too wide to judge {listed(coarse)}",
            "Too many people share a bin, so a cut-off may be far from where it was asked for, and "
            "AUROC, calibration and the curves may be far off.",
            advice="Read fewer scores or groups at a time, or collect the rows.",
        )


def binned_scores(decision: Decision) -> Iterator[Caveat]:
    if not (models := [x for x in decision.analysis.reported.models if x.units.bins]):
        return
    widths = listed([f"{bin_width(each)} for “{each.name}”" for each in models])
    error = numbers.in_full(float(f"{numbers.round_up(max(*map(auroc_error, models), 1e-9)):.1g}"))
    yield Caveat(
        "binned-scores",
        "The scores were counted in bins",
        joined(
            f"There were too many to count one by one, so they are in steps of {widths}.",
            "The cut-offs that Cutline gives lie between two bins, and their counts are exact.",
            *dict.fromkeys(_moved(decision)),
            f"AUROC is off by at most {error}.",
            "The other measures of a model use the middle of each bin.",
        ),
    )


def _moved(decision: Decision) -> Iterator[str]:
    models = decision.analysis.reported.models
    named = [(f" for “{x.name}”" * (len(models) > 1), x) for x in models]
    every = [(*pair, x) for step in decision.steps for pair, x in zip(named, step, strict=True)]
    if decision.cutoffs and (today := current_practice(decision.at_step(0))) and today.cutoff:
        every.append((" that is used today", models[0], today.cutoff))
    for whose, model, cutoff in every:
        for each in (cutoff, *dict(cutoff.groups).values()):
            if each.moved_from is not None:
                asked = float(f"{each.moved_from:.10g}")
                before, after = (numbers.cutoff(x, model.units) for x in (asked, each.threshold))
                yield f"The cut-off of {before}{whose} was moved to {after}."
