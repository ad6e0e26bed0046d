"""Options that cannot be used together, whatever the table holds."""

import math
from dataclasses import replace

from cutline.core.errors import CutlineError
from cutline.core.options import SCALES, DataOptions
from cutline.core.reading import limits
from cutline.core.reading.cells.spelling import label_key, listed
from cutline.core.reading.columns.profiles import named_columns


def refuse_contradictions(options: DataOptions) -> None:
    timed, classes, horizon = options.time is not None, options.classes, options.horizon
    parts = (options.choose_on, options.report_on)
    # A score or a comparator may also define the groups; nothing else can do two jobs.
    columns = named_columns(replace(options, group=None, comparator=()))
    twice = [name for name in columns if columns.count(name) > 1]
    twice += [n for n in (options.group, *options.comparator) if n and n == options.outcome]
    twice += [name for name in options.comparator if options.comparator.count(name) > 1]
    faults: list[tuple[object, str, str]] = [
        (
            set(options.scale) - set(SCALES),
            f"A scale must be one of {listed(SCALES)}.",
            "Check --scale.",
        ),
        (
            twice,
            f"Column {listed(twice[:1])} is given twice.",
            "Name each column for one option only, and once.",
        ),
        (
            len(options.score) > limits.SCORES,
            f"At most {limits.SCORES} scores can be compared side by side.",
            f"To rank up to {limits.CANDIDATES}, choose them by a pattern with --candidates.",
        ),
        (
            classes and (timed or horizon is not None),
            "Several classes cannot be combined with follow-up time.",
            "Leave out --class, or --time and --horizon.",
        ),
        (timed and horizon is None, "Follow-up time needs a horizon.", "Add --horizon."),
        (
            horizon is not None and not timed,
            "A horizon needs a column of follow-up time.",
            "Add --time.",
        ),
        (
            options.competing is not None and not timed,
            "A competing event needs follow-up time and a horizon.",
            "Add --time and --horizon.",
        ),
        (
            horizon is not None and not 0 < horizon < math.inf,
            "The horizon must be a time above zero.",
            "Check --horizon.",
        ),
        (
            options.split is None and parts != (None, None),
            "Choosing on some rows and reporting on others needs a column that splits them.",
            "Add --split.",
        ),
        (
            classes and (options.score or options.candidates),
            "Class scores cannot be combined with other scores or with candidates.",
            "Leave out --class, or --score and --candidates.",
        ),
        (
            classes and options.lower_is_positive,
            "With several classes, a higher score always means a likelier class.",
            "Leave out --class or --lower-is-positive.",
        ),
        (
            unlabelled := [column for label, column in classes if not label.strip()],
            f"Say which class {listed(unlabelled[:1])} is the score for.",
            "Write --class LABEL=COLUMN.",
        ),
        (len(classes) == 1, "Each class needs its own score column.", "Repeat --class for each."),
        (
            len({label_key(label) for label, _ in classes}) < len(classes),
            "Two score columns are given for the same class.",
            "Give --class once for each label.",
        ),
    ]
    for fault, cause, flags in faults:
        if fault:
            raise CutlineError(cause, flags)
