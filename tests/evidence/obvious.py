"""Slow, obvious versions, on a row for each person. None of them uses the product's code."""

from itertools import pairwise

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression


def cells(event, scores, cutoff):
    flagged = scores >= cutoff
    pairs = (flagged, event), (flagged, ~event), (~flagged, event), (~flagged, ~event)
    return tuple(int(np.sum(one & other)) for one, other in pairs)


def wins(event, scores):
    """A row for each case and a column for each control."""
    return (np.sign(scores[event][:, None] - scores[~event]) + 1) / 2


def delong_variance(pairs):
    cases, controls = pairs.shape
    return pairs.mean(axis=1).var(ddof=1) / cases + pairs.mean(axis=0).var(ddof=1) / controls


def davis_goadrich(event, scores):
    points = [(0, 0)]
    for cutoff in np.unique(scores)[::-1]:
        (tp, fp), (next_tp, next_fp, *_) = points[-1], cells(event, scores, cutoff)
        found = next_tp - tp
        points += [(tp + x, fp + (next_fp - fp) * x / found) for x in range(1, found)]
        points.append((next_tp, next_fp))
    tp, fp = np.array(points[1:]).T
    precision = tp / (tp + fp)
    return np.trapezoid(np.append(precision[0], precision), np.append(0, tp) / event.sum())


def logistic(columns, event, weight=None):
    # scikit-learn 1.10 renamed the strength of the penalty.
    unpenalised = {"alpha": 0} if "alpha" in LogisticRegression().get_params() else {"C": np.inf}
    model = LogisticRegression(**unpenalised, solver="newton-cholesky", tol=1e-12, max_iter=200)
    return model.fit(np.column_stack(columns), event, sample_weight=weight)


def smooth_curve(event, risks):
    x = logit(risks)
    many = min(event.sum(), (~event).sum()) >= 100
    k = np.quantile(x, (0.05, 0.275, 0.5, 0.725, 0.95) if many else (0.1, 0.5, 0.9))

    def cube(knot):
        return np.maximum(x - knot, 0) ** 3

    columns = [x] + [
        cube(knot) - (cube(k[-2]) * (k[-1] - knot) - cube(k[-1]) * (k[-2] - knot)) / (k[-1] - k[-2])
        for knot in k[:-2]
    ]
    return logistic(columns, event).predict_proba(np.column_stack(columns))[:, 1]


def grouped_error(event, risks):
    breaks = [-1, *np.quantile(risks, np.arange(1, 10) / 10), 2]
    groups = [(risks > low) & (risks <= high) for low, high in pairwise(breaks)]
    return sum(abs(np.sum(event[rows] - risks[rows])) for rows in groups) / len(risks)


def aalen_johansen(event, competing, time, horizon):
    risk, free = 0.0, 1.0
    for moment in np.unique(time[time <= horizon]):
        at_risk, now = np.sum(time >= moment), time == moment
        risk += free * np.sum(event & now) / at_risk
        free *= 1 - np.sum((event | competing) & now) / at_risk
    return risk


def censoring_weights(event, competing, time, horizon):
    lost = ~event & ~competing
    weights = np.ones(len(time))
    for moment in np.unique(time[lost & (time < horizon)]):
        leaving, staying = lost & (time == moment), time > moment
        weights[staying] *= 1 + leaving.sum() / max(staying.sum(), 1)
        weights[leaving] = 0
    return weights


def half_split_optimism(event, risks, chosen_by, judged_by):
    """Of the lowest cost at one cost ratio, in net benefit at another, from 4,000 random halves."""
    event = event[np.argsort(-risks)]
    half = np.random.default_rng(0).random((4000, len(event))) < 0.5
    chosen = np.cumsum(half * np.where(event, 1, -1 / chosen_by), axis=1).argmax(axis=1)
    gaps = np.cumsum(np.where(half, 2, -2) * np.where(event, 1, -1 / judged_by), axis=1)
    return gaps[np.arange(4000), chosen].mean() / len(event) * 2 ** (-2 / 3)
