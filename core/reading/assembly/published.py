"""What is different about a cohort that stands for a paper's figures."""

from dataclasses import replace

from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Cohort
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.formats.papers.published import COUNT, OUTCOME, PublishedTable

_FROM_A_PAPER = Caveat(
    "published-figures",
    "It rests on a paper's figures",
    "The test is taken to be as sensitive and as specific here as it was in that study. It may not "
    "be, if the patients differ.",
)
_NO_SIZES = Caveat(
    "no-sizes",
    "There are no intervals",
    "The study's numbers of cases and controls were not given, so nothing here shows how far the "
    "figures could be off by chance.",
    advice="To get intervals, start from the paper again and give them.",
)
_FEW_CUTOFFS = Caveat(
    "published-cutoffs",
    "Only the paper's cut-offs are known",
    "The curves join them with straight lines, so the AUROC is lower than the test's own.",
)


def published_options(table: PublishedTable, options: DataOptions) -> DataOptions:
    return replace(
        options,
        outcome=OUTCOME,
        positive="1",
        score=(table.score,),
        scale=("raw",),
        weight=COUNT,
        lower_is_positive=table.lower_is_positive,
    )


def refuse_other_roles(table: PublishedTable, options: DataOptions) -> None:
    if options.lower_is_positive and not table.lower_is_positive:
        raise CutlineError(
            f"As {table.name} is written, it is the higher results that are positive.",
            "Do without {lower_is_positive}, or write ≤ before each cut-off.",
        )
    if options.positive not in (None, "1"):
        raise CutlineError(
            f"{table.name} holds a paper's figures, whose own labels say who has the outcome.",
            "Do without {positive}. If the table is read the wrong way round, change its labels.",
        )
    if options.group or options.site or options.split or options.time or options.comparator:
        raise CutlineError(
            f"{table.name} holds a paper's figures and no people, so there are no groups, parts, "
            "follow-up times or comparator columns."
        )


def as_from_paper(cohort: Cohort, table: PublishedTable) -> Cohort:
    (score,) = cohort.scores
    is_yes_no = table.score == "test"
    if not is_yes_no:
        score = replace(score, units=replace(score.units, published=table.cutoffs))
    notes = (*[_NO_SIZES] * (not table.has_sizes), _FROM_A_PAPER, *[_FEW_CUTOFFS] * (not is_yes_no))
    notes = (*table.notes, *notes)
    origin = replace(cohort.origin, notes=notes, is_published=True, has_sizes=table.has_sizes)
    return replace(cohort, scores=(replace(score, read_as_yes_no=is_yes_no),), origin=origin)
