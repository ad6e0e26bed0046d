"""Net benefit as a scikit-learn scorer."""

from typing import Any

import numpy as np
from sklearn.metrics import make_scorer

from cutline.api import keywords
from cutline.core.data.units import Units
from cutline.core.errors import CutlineError
from cutline.core.options import choice_options
from cutline.core.policy.counts import Confusion
from cutline.core.policy.preference import Preference
from cutline.core.reading.cells.spelling import listed, spell
from cutline.core.records.use.meta_estimators import has_threshold


def net_benefit_scorer(cost_ratio: float, *, pos_label: Any = 1) -> "NetBenefitScorer":
    """For `scoring` in `GridSearchCV`, `cross_validate` and `TunedThresholdClassifierCV`.

    It flags those whose `predict_proba` is at least 1 / (1 + cost_ratio), as `Study.decide` does.
    A classifier that has a threshold of its own, or no probabilities, is judged by its `predict`.
    `pos_label` is the class of the event.

    >>> from sklearn.dummy import DummyClassifier
    >>> X, y = [[0]] * 4, [0, 0, 1, 1]
    >>> cutline.net_benefit_scorer(cost_ratio=4)(DummyClassifier().fit(X, y), X, y)
    0.375
    """
    given = keywords.parsed({"cost_ratio": cost_ratio}, choice_options())
    if not given:
        raise CutlineError("Net benefit needs a cost ratio.", "Give {cost_ratio}.")
    return NetBenefitScorer(Preference.of_ratio(given["cost_ratio"]), pos_label)


def net_benefit(
    y_true: Any, y_pred: Any, *, cost_ratio: float, pos_label: Any, sample_weight: Any = None
) -> float:
    """For each person, of predicted classes."""
    outcomes = np.ravel(y_true)
    _require_event(np.union1d(outcomes, y_pred).tolist(), pos_label)
    is_case, flagged = outcomes == pos_label, np.ravel(y_pred) == pos_label
    weights = np.ones(len(outcomes)) if sample_weight is None else np.ravel(sample_weight)
    cells = (flagged & is_case, flagged & ~is_case, is_case, ~is_case)
    return float(Confusion(*(weights[each].sum() for each in cells)).net_benefit(cost_ratio))


def _require_event(classes: list[Any], pos_label: Any) -> None:
    """One class alone may be a fold with no cases."""
    names = listed([spell(each) for each in classes])
    if len(classes) > 2:
        raise CutlineError(f"Net benefit takes two classes, and these are {names}.")
    if len(classes) == 2 and pos_label not in classes:
        raise CutlineError(f"The classes are {names}. Say which is the event with pos_label.")


class NetBenefitScorer:
    def __init__(self, preference: Preference, pos_label: Any) -> None:
        self._preference, self._event = preference, pos_label
        self._options = {"cost_ratio": float(preference.ratio), "pos_label": pos_label}
        self._of_classes = make_scorer(net_benefit, **self._options)

    def __repr__(self) -> str:
        return f"net_benefit_scorer(cost_ratio={float(self._preference.ratio):g})"

    def __getattr__(self, name: str) -> Any:
        """`TunedThresholdClassifierCV` takes a scorer apart, to try it at every threshold."""
        if name.startswith("__") or "_of_classes" not in vars(self):
            raise AttributeError(name)
        return getattr(self._of_classes, name)

    def set_score_request(self, **requests: Any) -> "NetBenefitScorer":
        """For scikit-learn's routing of `sample_weight`."""
        self._of_classes.set_score_request(**requests)
        return self

    def __call__(self, estimator: Any, X: Any, y_true: Any, sample_weight: Any = None) -> float:
        classes = np.asarray(estimator.classes_)
        _require_event(classes.tolist(), self._event)
        if has_threshold(estimator) or not hasattr(estimator, "predict_proba") or len(classes) < 2:
            predicted = estimator.predict(X)
        else:
            event = classes.tolist().index(self._event)
            risks = np.asarray(estimator.predict_proba(X))[:, event]
            units = Units("probability", float32=risks.dtype == np.float32)
            flagged = risks >= units.level_of_threshold(self._preference.risk)
            predicted = np.where(flagged, classes[event], classes[1 - event])
        return net_benefit(y_true, predicted, sample_weight=sample_weight, **self._options)
