"""Simulated stays, and the alerts on them by a plain loop."""

import math

import numpy as np
import pandas as pd

TIMED = {"score": "risk", "person": "patient", "at": "hour", "onset": "onset_hour"}


def stays(seed=0, people=60, longest=30):
    """Shuffled rows with uneven times, tied scores and times, and scores after onset."""
    rng, frames = np.random.default_rng(seed), []
    for patient in range(people):
        hours = np.cumsum(rng.choice([0, 1, 1, 1, 2, 5], rng.integers(1, longest)))
        is_case = patient % 3 == 0
        risks = rng.beta(2, 9, len(hours)) + 0.15 * is_case * (hours >= hours[-1] - 8)
        columns = {
            "patient": f"P{patient:03}",
            "hour": hours,
            "risk": risks.round(2).clip(0.01, 0.99),
            "onset_hour": hours[-1] + rng.integers(-2, 6) if is_case else math.nan,
            "sex": "FM"[patient % 2],
            "ward": np.where(hours < 10, "admissions", "general"),
        }
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames).sample(frac=1, random_state=seed).reset_index(drop=True)


def dated(frame, spell=str, days=20):
    """With each stay beginning at midnight on one of so many days."""
    start = pd.Timestamp("2026-03-01") + pd.to_timedelta(
        frame["patient"].str[1:].astype(int) % days, "D"
    )
    times = {x: start + pd.to_timedelta(frame[x], "h") for x in ("hour", "onset_hour")}
    return frame.assign(**{x: each.map(spell, na_action="ignore") for x, each in times.items()})


def alerts_of(rows, cutoff, silence):
    """One person's rows that alert, from those before onset in order of time."""
    raised = []
    for row in rows:
        if row.risk >= cutoff and (not raised or row.hour - raised[-1].hour >= silence):
            raised.append(row)
    return raised


def by_loop(frame, cutoffs, window=math.inf, lead=0, silence=0):
    """`cutoffs` has one for each step, which may be a mapping from sex."""
    keys = ("tp", "fp", "fn", "tn", "in_window", "too_early", "too_late", "without_event")
    counts = dict.fromkeys((*keys, "caught_but_silenced"), 0)
    warnings, hours, alerting = [], 0, []
    for _, stay in frame.groupby("patient"):
        onset, sex = stay["onset_hour"].iloc[0], stay["sex"].iloc[0]
        in_order = stay.sort_values("hour", kind="stable").itertuples()
        if not (rows := [row for row in in_order if not row.hour >= onset]):
            continue
        hours += rows[-1].hour - rows[0].hour
        own = [each[sex] if isinstance(each, dict) else each for each in cutoffs]
        every = [row for each in own for row in alerts_of(rows, each, silence)]
        raised = {row.hour if silence else row.Index: row for row in every}.values()
        alerting += raised
        if math.isnan(onset):
            counts["fp" if raised else "tn"] += 1
            counts["without_event"] += len(raised)
            continue
        ahead = [onset - row.hour for row in raised]
        timely = sum(lead <= each <= window for each in ahead)
        counts["in_window"] += timely
        counts["too_early"] += sum(each > window for each in ahead)
        counts["too_late"] += sum(each < lead for each in ahead)
        crossings = [
            onset - x.hour for x in rows if x.risk >= own[0] and lead <= onset - x.hour <= window
        ]
        counts["tp" if crossings else "fn"] += 1
        counts["caught_but_silenced"] += bool(crossings and not timely)
        warnings += crossings[:1]
    quartiles = np.percentile(warnings, [25, 50, 75]).tolist() if warnings else [None] * 3
    return counts | {
        "total": len(alerting),
        "per_100_person_days": 100 * len(alerting) / (hours / 24),
        "lead_time": dict(zip(("q1", "median", "q3"), quartiles, strict=True)),
        "rows": alerting,
    }


def warnings_in(result):
    return {each["code"]: each["message"] for each in result["warnings"]}
