"""The scikit-learn estimator that decides, inside those that only wrap it."""

from typing import Any


def innermost(estimator: Any) -> Any:
    """Within pipelines, searches, stacks and frozen estimators, however they are nested."""
    from sklearn.frozen import FrozenEstimator

    if isinstance(estimator, FrozenEstimator):
        return innermost(estimator.estimator)
    for name in ("best_estimator_", "final_estimator_"):
        if hasattr(estimator, name):
            return innermost(getattr(estimator, name))
    return innermost(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator


def has_threshold(estimator: Any) -> bool:
    from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV

    return isinstance(innermost(estimator), FixedThresholdClassifier | TunedThresholdClassifierCV)
