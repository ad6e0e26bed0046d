"""A recorded rule around a fitted scikit-learn estimator."""

from typing import Any

from cutline.core.data.units import exact
from cutline.core.errors import CutlineError
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.spelling import label_key, listed, spell
from cutline.core.records.record import Record
from cutline.core.records.use.applying import bound_of, usable_cutoff


def _inexpressible(what: str) -> CutlineError:
    return CutlineError(f"FixedThresholdClassifier cannot express {what}. Use apply instead.")


def to_sklearn(record: Record, estimator: Any, pos_label: Any = None) -> Any:
    from sklearn.frozen import FrozenEstimator
    from sklearn.model_selection import FixedThresholdClassifier

    cutoff = usable_cutoff(record)
    if cutoff.acts_on != "score":
        raise _inexpressible(f"acting on {cutoff.acts_on}, which needs no model")
    if cutoff.own_comparison == "<=":
        raise _inexpressible("a lower-is-positive score: it flags only at or above a threshold")
    if not hasattr(estimator, "classes_"):
        raise CutlineError("The estimator must be a classifier that is already fitted.")
    classes = list(estimator.classes_)
    if len(classes) != 2 or len(record.data_options.classes) > 2:
        raise _inexpressible("a decision on one of several classes: it takes exactly two")
    method, threshold = "predict_proba", bound_of(cutoff)
    if cutoff.scale == "percent":
        threshold = float(exact(threshold) / 100)
    elif cutoff.scale == "logit" and not hasattr(estimator, "decision_function"):
        assert cutoff.threshold is not None
        threshold = cutoff.threshold
    elif cutoff.scale != "probability":
        method = "decision_function"
    if not hasattr(estimator, method):
        raise CutlineError(
            f"The record's cut-off is on the scale “{cutoff.scale}”, and needs an estimator with "
            f"{method}. {type(estimator).__name__} has none."
        )
    return FixedThresholdClassifier(
        FrozenEstimator(estimator),
        threshold=threshold,
        pos_label=_event_among(classes, record.data_options.positive or "1", pos_label),
        response_method=method,
    )


def _event_among(classes: list[Any], positive: str, stated: Any) -> Any:
    names = [spell(each) for each in classes]
    keys, wanted = [label_key(name) for name in names], label_key(positive)
    if stated is not None:
        if stated not in classes:
            raise CutlineError(
                f"pos_label must be one of the estimator's classes, {listed(names)}."
            )
        return stated
    if wanted in keys:
        return classes[keys.index(wanted)]
    answers, answer = [vocabulary.answer(key) for key in keys], vocabulary.answer(wanted)
    if answer is not None and set(answers) == {True, False}:
        return classes[answers.index(answer)]
    raise CutlineError(
        f"The record's event is “{positive}”, and the estimator's classes are {listed(names)}. "
        "Say which of them it is with pos_label."
    )
