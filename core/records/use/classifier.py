"""A recorded rule around a scikit-learn estimator."""

import math
import re
import warnings
from bisect import bisect_left
from collections.abc import Callable
from typing import Any, Literal, get_args

import numpy as np

from cutline.core.arrays import Booleans, Floats
from cutline.core.data.units import Units, exact
from cutline.core.errors import CutlineError
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.spelling import label_key, listed, spell
from cutline.core.records.format import v1
from cutline.core.records.record import Record
from cutline.core.records.use.applying import usable_cutoff
from cutline.core.records.use.levels import bound_of
from cutline.core.records.use.meta_estimators import has_threshold, innermost
from cutline.core.records.use.score_checks import is_yes_no_test

Method = Literal["decision_function", "predict_proba"]
Scores = Method | Literal["predict"] | Callable[[Floats], Any]
"""The estimator's method that gave the recorded scores, or their function of its probabilities."""

_SAY_WHICH = (
    "Say what they are with scores='decision_function' or scores='predict_proba', or give the "
    "function that made them from the probabilities, such as scores=lambda p: 1000 * p."
)
_MADE_BY = {"percent": ("percentages", "100 * p"), "logit": ("logits", "np.log(p / (1 - p))")}
_AXIS_MARGIN = 0.03
"""The share of a histogram's axis that may lie below the lowest score."""


def _inexpressible(what: str) -> CutlineError:
    return CutlineError(f"FixedThresholdClassifier cannot express {what}. Use apply instead.")


def to_sklearn(
    record: Record, estimator: Any, pos_label: Any = None, scores: Scores | None = None
) -> Any:
    from sklearn.base import BaseEstimator, is_classifier
    from sklearn.frozen import FrozenEstimator
    from sklearn.model_selection import FixedThresholdClassifier

    cutoff = usable_cutoff(record)
    if not record.choice.is_one_cutoff or record.data_options.levels:
        raise _inexpressible("anything but one cut-off on a number")
    if record.choice.silence:
        raise _inexpressible("a silence after each alert")
    if cutoff.acts_on != "score":
        raise _inexpressible(f"acting on {cutoff.acts_on}, which needs no model")
    if cutoff.own_comparison == "<=" and not callable(scores):
        raise _inexpressible("a lower-is-positive score: it flags only at or above a threshold")
    is_fitted = hasattr(estimator, "classes_")
    if not (is_fitted or (isinstance(estimator, BaseEstimator) and is_classifier(estimator))):
        raise CutlineError(f"The estimator must be a classifier, not a {type(estimator).__name__}.")
    classes = list(estimator.classes_) if is_fitted else []
    if len(classes) not in (0, 2) or len(record.data_options.classes) > 2:
        raise _inexpressible("a decision on one of several classes: it takes exactly two")
    positive = record.data_options.positive or "1"
    event = _event_among(classes, positive, pos_label) if is_fitted else _event(positive, pos_label)
    if is_yes_no_test(cutoff) and scores in (None, "predict", *get_args(Method)):
        if not is_fitted:
            raise CutlineError("The recorded scores are yes and no. Use the estimator's predict.")
        method, threshold = _as_predict(estimator, is_second=event == classes[1])
    else:
        stated = _usual_method(cutoff, estimator) if scores is None else scores
        method = "decision_function" if stated == "decision_function" else "predict_proba"
        threshold = _threshold(cutoff, stated)
    if not hasattr(estimator, method):
        raise CutlineError(
            f"The record's cut-off is on the scale “{cutoff.scale}”, and needs an estimator with "
            f"{method}. {type(estimator).__name__} has none. {_SAY_WHICH * (scores is None)}"
        )
    if not callable(scores) and scores != "predict":
        _check_assumption(record, estimator, method, is_stated=scores is not None)
    inner = FrozenEstimator(estimator) if is_fitted else estimator
    return FixedThresholdClassifier(
        inner, threshold=threshold, pos_label=event, response_method=method
    )


def _as_predict(estimator: Any, *, is_second: bool) -> tuple[Method, float]:
    """The method and threshold that agree with `predict`, which gives a tie to the first class."""
    from sklearn.ensemble import BaggingClassifier

    last = innermost(estimator)
    if has_threshold(last):
        raise CutlineError(
            f"The recorded scores are yes and no, and {type(last).__name__} has its own threshold "
            "for those. Use its predict as it is."
        )
    # Bagging predicts by its votes, which the mean of its margins need not follow.
    has_margin = hasattr(estimator, "decision_function") and not isinstance(last, BaggingClassifier)
    tie = 0.0 if has_margin else 0.5
    threshold = math.nextafter(tie, math.inf) if is_second else tie
    return "decision_function" if has_margin else "predict_proba", threshold


def _usual_method(cutoff: v1.Cutoff, estimator: Any) -> Method:
    is_logit = cutoff.scale == "logit" and hasattr(estimator, "decision_function")
    return "decision_function" if is_logit or cutoff.scale == "raw" else "predict_proba"


def _threshold(cutoff: v1.Cutoff, scores: Scores) -> float:
    if callable(scores):
        return _lowest_flagged_probability(cutoff, scores)
    if scores == "predict":
        raise CutlineError(
            f"The record is not of a yes/no test, so its scores are not from predict. {_SAY_WHICH}"
        )
    if scores == "decision_function":
        if cutoff.scale in ("probability", "percent"):
            raise CutlineError(
                f"The recorded scores are risks on the scale “{cutoff.scale}”, which "
                "decision_function does not give. Use scores='predict_proba', or give the function "
                "that made them from the probabilities."
            )
        return bound_of(cutoff)
    if scores != "predict_proba":
        raise CutlineError(f"{scores!r} is not a kind of score. {_SAY_WHICH}")
    if cutoff.scale == "raw" and not cutoff.within_0_and_1:
        raise CutlineError(
            f"The recorded scores are not all between 0 and 1, so they are not probabilities. "
            f"{_SAY_WHICH}"
        )
    if cutoff.scale == "logit":
        assert cutoff.threshold is not None
        return cutoff.threshold
    return float(exact(bound_of(cutoff)) / (100 if cutoff.scale == "percent" else 1))


def _lowest_flagged_probability(cutoff: v1.Cutoff, score_of: Callable[[Floats], Any]) -> float:
    """By bisection over every double from 0 to 1, so that rounding and ties fall as recorded."""
    units = Units(cutoff.scale, cutoff.own_comparison == "<=", cutoff.single_precision)

    def flagged(probabilities: Floats) -> Booleans:
        with np.errstate(all="ignore"):
            values = np.asarray(score_of(probabilities), np.float64)
        levels: Floats = units.orient(np.broadcast_to(values, probabilities.shape))
        return np.greater_equal(levels, units.orient(bound_of(cutoff)))

    def with_bits(bits: int) -> Floats:
        return np.array([bits], np.int64).view(np.float64)

    flags = flagged(np.linspace(0, 1, 1001))
    if flags[0] or not flags[-1] or np.any(flags[:-1] > flags[1:]):
        raise CutlineError(
            "The function given as scores must cross the record's cut-off once as the probability "
            "rises from 0 to 1, from not flagged to flagged. This one does not."
        )
    doubles = range(int(np.float64(1).view(np.int64)) + 1)
    first = bisect_left(doubles, True, key=lambda bits: bool(flagged(with_bits(bits))[0]))
    return float(with_bits(first)[0])


def _check_assumption(record: Record, estimator: Any, method: Method, *, is_stated: bool) -> None:
    """Refuses, or warns of, a method that may not give the very scores that were recorded."""
    from sklearn.linear_model import LogisticRegression, LogisticRegressionCV

    scale, name = record.decision.scale, record.decision.column
    gives_log_odds = isinstance(innermost(estimator), LogisticRegression | LogisticRegressionCV)
    if is_yes_no_test(record.decision):
        message = (
            f"The values of “{name}” are yes and no, and are taken to be the estimator's predict. "
            "Confirm that with scores='predict', or give the function that made them from the "
            "probabilities, such as scores=lambda p: p >= 0.3."
        )
    elif method == "predict_proba" and scale in _MADE_BY:
        kind, example = _MADE_BY[scale]
        message = (
            f"The values of “{name}” are taken to be exact {kind}. Rounding, even in the last "
            "digit, can put people on the other side of the cut-off. Give the function that made "
            f"them, such as scores=lambda p: {example}."
        )
    elif is_stated:
        return
    elif scale == "raw" and _is_never_negative(record):
        raise CutlineError(
            f"The recorded values of “{name}” do not go below zero, as those of decision_function "
            f"would. {_SAY_WHICH}"
        )
    elif method == "decision_function" and not (scale == "logit" and gives_log_odds):
        message = (
            f"The values of “{name}” are taken to be the estimator's decision_function. If they "
            f"are not, it flags other people than the record counts. {_SAY_WHICH}"
        )
    else:
        return
    warnings.warn(message, stacklevel=4)


def _is_never_negative(record: Record) -> bool:
    """A record holds no scores, but their histogram shows where they begin."""
    picture = record.exhibits.figures.get("calibration")
    axis = picture.x if picture else None
    starts_at_zero = axis is not None and axis.low >= -_AXIS_MARGIN * (axis.high - axis.low)
    return record.decision.within_0_and_1 or starts_at_zero


def _event(positive: str, stated: Any) -> Any:
    """Before the classes are known. If it is not among them, scikit-learn refuses to predict."""
    if stated is not None:
        return stated
    if positive.lower() in ("true", "false"):
        return positive.lower() == "true"
    return int(positive) if re.fullmatch(r"-?[0-9]+", positive) else positive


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
