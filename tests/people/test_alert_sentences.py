"""What is said of alerts, where people or days are not as they first seem."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from cutline.core.decision.alerts.exceeding import today_exceeds
from cutline.core.report.policies.alternatives import alternatives_table
from tests.people.timelines import TIMED, dated, stays, warnings_in


def decided(frame, data=None, **choice):
    return cutline.read(frame, **TIMED, **(data or {})).decide(bootstrap=0, **choice)


def test_the_methods_say_why_people_were_excluded():
    frame = stays()
    frame.loc[frame["patient"] == "P003", "onset_hour"] = -1
    assert (
        "excluded for having no score before any onset" in decided(frame, threshold=0.3).methods()
    )


def test_a_target_out_of_reach_names_the_cases_with_no_score_in_time():
    with pytest.raises(CutlineError, match=r"Of the \d+ cases, \d+ have no score in time"):
        decided(stays(), window="2h", rule="min-sensitivity:0.95")


def test_a_cutoff_that_alerts_the_same_people_more_often_can_be_beyond_the_capacity():
    risks = [0.5, 0.3, 0.3, 0.3] * 10 + [0.1] * 40
    frame = pd.DataFrame({"patient": np.arange(80) // 4, "hour": np.arange(80) % 4, "risk": risks})
    frame["onset_hour"] = np.where(frame["patient"] % 3 == 0, 5, np.nan)
    limited = {"volume": "20/day", "capacity": "15/day", "threshold": 0.5}
    found = [today_exceeds(decided(frame, current=x, **limited)._decision) for x in (0.3, 0.4)]
    assert found == [True, False]


def test_a_reported_part_that_is_busier_than_the_whole_is_warned_of():
    frame = stays(people=90)
    is_late = frame["patient"].str[1:].astype(int) >= 60
    early, late = dated(frame[~is_late], days=60), dated(frame[is_late], days=10)
    for name in ("hour", "onset_hour"):
        late[name] = late[name].str.replace("2026-03", "2026-05")
    frame = pd.concat([early.assign(part="early"), late.assign(part="late")])

    def said(choose_on, report_on):
        split = {"split": "part", "choose_on": choose_on, "report_on": report_on}
        return warnings_in(decided(frame, split, threshold=0.3).to_dict()).get("thin-dates", "")

    assert "“late” has" in said("early", "late")
    assert "both parts" not in said("late", "early")


def test_with_three_actions_a_case_alerted_out_of_time_is_not_said_to_get_the_mildest():
    rule = {"action": ["monitor", "review", "escalate"], "cut": ["0.2", "0.5"]}
    said = " ".join(str(decided(stays(), window="6h", volume="50/day", **rule)).split())
    assert "monitored, or not reviewed in time:" in said
    assert "a year would be missed" in said
    assert "would be monitored" not in said


def test_nor_is_it_in_the_table_of_alternatives():
    rule = {"action": ["monitor", "review", "escalate"], "cut": ["0.2", "0.5"]}
    table = alternatives_table(decided(stays(), window="6h", **rule)._decision)
    assert table.columns[1].title == "Cases missed"


def test_a_limit_on_the_share_flagged_is_checked_against_everyone_alerted():
    frame = stays()
    decision = decided(frame, window="4h", lead="2h", rule="max-flagged:0.1")
    before = frame[~(frame.hour >= frame.onset_hour)]
    share = (before.groupby("patient").risk.max() >= decision.threshold).mean()
    assert share > 0.1
    assert f"{share:.0%} are alerted" in warnings_in(decision.to_dict())["alerted-beyond-bound"]
    always = decided(frame, rule="max-flagged:0.1")
    assert "alerted-beyond-bound" not in warnings_in(always.to_dict())


def test_a_reweighted_load_is_not_given_as_the_files_own():
    said = " ".join(
        str(decided(stays(), {"prevalence": 0.03}, threshold=0.3, volume="9/day")).split()
    )
    assert "a day and the stated prevalence, the rule raises" in said
