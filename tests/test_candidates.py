"""Many candidates: each must come out as it would alone, and each metric as its usual library's."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import kendalltau
from sklearn import metrics

import cutline
from cutline.cli import main
from cutline.core import reading
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.candidates import standings_of
from cutline.core.decision.comparing.primary import with_primary
from cutline.core.decision.decision import decide
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.decision.step import Step
from cutline.core.evidence.analysis import analyse, analyse_in_stages
from cutline.core.evidence.candidates import CandidateScores, StackedScores
from cutline.core.examples import EXAMPLES
from cutline.core.options import DataOptions, Settings
from cutline.core.policy.preference import Preference
from cutline.core.report.figures.candidate_plot import CANDIDATES
from cutline.core.report.journal.methods import methods_paragraph
from cutline.core.report.tables.candidate_tables import candidate_summary, candidate_tables
from cutline.desktop.dataset import Dataset
from cutline.desktop.jobs import Jobs
from cutline.desktop.workspace import Workspace

CHECKPOINTS = next(each for each in EXAMPLES if each.key == "checkpoints")
NAMES = [f"run_{index}" for index in range(5)]
QUICK = Settings(bootstrap=0)


def runs(n=400, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.normal(-1, 1.5, n)
    frame = pd.DataFrame({"y": (rng.random(n) < expit(truth)).astype(int)})
    for index, name in enumerate(NAMES):
        noisy = truth * (0.6 + index / 4) + rng.normal(0, 1.2 - index / 5, n)
        frame[name] = np.round(expit(noisy), 2).clip(0.01, 0.99)
    return frame.assign(people=rng.integers(1, 4, n), part=np.where(frame.index % 2, "a", "b"))


def study(frame, **options):
    return cutline.read(frame, **{"outcome": "y", "candidates": "run_*", "weight": "", **options})


def ranked(frame, ratio=4, **options):
    return study(frame, **options).decide(cost_ratio=ratio, bootstrap=0).to_dict()["candidates"]


def column(result, key, part="reported_on"):
    return [each[part][key] for each in result["models"]]


def decided(frame, choice, **options):
    cohort = reading.read_cohort(frame, DataOptions("y", candidates="run_*", weight="", **options))
    return decide(analyse(with_primary(cohort, choice), choice.settings), choice)


def preferring(ratio, settings=QUICK):
    return Choice((Step(Preference.of_ratio(ratio)),), settings=settings)


@pytest.mark.parametrize("weight", ["", "people"])
def test_metrics_and_agreement_match_the_usual_libraries(weight):
    frame = runs()
    result = ranked(frame, weight=weight)
    oracles = {
        "log_loss": (metrics.log_loss, -1),
        "brier": (metrics.brier_score_loss, -1),
        "auroc": (metrics.roc_auc_score, 1),
        "average_precision": (metrics.average_precision_score, 1),
        "accuracy": (lambda y, p, **more: metrics.accuracy_score(y, p >= 0.5, **more), 1),
        "f1": (lambda y, p, **more: metrics.f1_score(y, p >= 0.5, **more), 1),
    }
    benefits = np.round(column(result, "net_benefit"), 12)
    for key, (oracle, sign) in oracles.items():
        values = np.array(
            [oracle(frame.y, frame[x], sample_weight=frame.get(weight)) for x in NAMES]
        )
        pick, best = result["picks"][key], (sign * values).argmax()
        assert column(result, key) == pytest.approx(values)
        assert pick["name"] == NAMES[best]
        assert pick["cost"]["value"] == pytest.approx(benefits.max() - benefits[best], abs=1e-11)
        assert pick["rank_agreement"] == pytest.approx(
            kendalltau(sign * values, benefits).statistic
        )


READINGS = {
    "weighted": (lambda x: x, {"weight": "people", "prevalence": 0.1}),
    "split": (lambda x: x, {"split": "part", "choose_on": "a", "report_on": "b"}),
    "float32": (lambda x: x.astype("float32"), {}),
    "percent": (lambda x: np.round(100 - 100 * x), {"scale": "percent", "lower_is_positive": True}),
    "logit": (logit, {"scale": "logit"}),
}
CHOICES = [
    {},
    {"rule": "recalibrated"},
    {"rule": "min-cost", "harm": 0.01},
    {"rule": "youden"},
    {"rule": "min-sensitivity:0.9"},
    {"threshold": 0.35},
]


@pytest.mark.slow
@pytest.mark.parametrize("kind", READINGS)
def test_each_candidate_has_the_cut_off_and_net_benefit_that_it_has_alone(kind):
    (convert, options), frame = READINGS[kind], runs()
    frame[NAMES] = convert(frame[NAMES])
    both = study(frame, score=NAMES, **options)
    for choice in CHOICES:
        result = both.decide(cost_ratio=4, bootstrap=0, **choice).to_dict()
        for alone, among in zip(result["models"], result["candidates"]["models"], strict=True):
            point = alone["point"]
            assert among["reported_on"]["net_benefit"] == pytest.approx(
                point["net_benefit"]["value"]
            )
            assert among["threshold"] == pytest.approx(point["threshold"])


@pytest.mark.parametrize("people", [0, 1, 2, 3, 7, 8, 9, 100])
def test_the_joint_bisection_counts_those_at_or_above_each_level(people):
    rng = np.random.default_rng(people)
    levels, cuts = np.sort(rng.integers(0, 6, (60, people))).astype(float), rng.integers(-1, 8, 60)
    expected = (levels >= cuts[:, None]).sum(axis=1)
    assert StackedScores(levels, None).flagged(cuts.astype(float)).tolist() == expected.tolist()


def test_accuracy_picks_the_worse_model_while_proper_scores_and_net_benefit_pick_the_better():
    # The blunt model is right about two more people at 50%, and blind to the group at 40% risk.
    rows = [(1, 0.4, 0.04, 38), (0, 0.4, 0.04, 60), (0, 0.01, 0.04, 900), (1, 0.4, 0.9, 2)]
    frame = pd.DataFrame(rows, columns=["y", "run_sharp", "run_blunt", "people"])
    picks = ranked(frame, 9, weight="people")["picks"]
    assert picks["accuracy"]["name"] == "run_blunt"
    assert {picks[key]["name"] for key in ("log_loss", "brier", "net_benefit")} == {"run_sharp"}
    assert picks["accuracy"]["cost"]["value"] == pytest.approx((38 - 60 / 9) / 1000)
    assert picks["accuracy"]["cost"]["low"] > 0


def test_two_models_share_an_auroc_and_differ_in_net_benefit():
    frame = runs(2000)
    shifted = expit(logit(frame.run_3) - 3)
    result = ranked(pd.DataFrame({"y": frame.y, "run_low": shifted, "run_true": frame.run_3}))
    assert len(set(column(result, "auroc"))) == 1
    assert result["picks"]["auroc"]["rank_agreement"] is None
    assert result["picks"]["net_benefit"]["name"] == "run_true"
    assert result["picks"]["auroc"]["cost"]["low"] > 0.05


def test_the_paired_interval_is_as_wide_as_the_rows_say():
    frame = runs(20_000)
    frame["run_4"] = expit(logit(frame.run_4) - 2)
    picks = ranked(frame)["picks"]
    best, other = (frame[picks[key]["name"]] >= 0.2 for key in ("net_benefit", "auroc"))
    gaps = (best.astype(int) - other) * np.where(frame.y, 1, -1 / 4)
    cost = picks["auroc"]["cost"]
    assert cost["value"] == pytest.approx(gaps.mean())
    assert cost["high"] - cost["low"] == pytest.approx(2 * 1.96 * gaps.sem(), rel=0.05)


def test_optimism_matches_picking_again_in_a_bootstrap_of_the_rows():
    frame, rng = runs(), np.random.default_rng(1)
    for name in NAMES:
        frame[name] = expit(rng.normal(-1.5, 1, len(frame)) + frame.y)
    worth = (frame[NAMES].to_numpy() >= 0.2) * np.where(frame.y, 1, -1 / 4)[:, None]
    draws = rng.multinomial(len(frame), np.full(len(frame), 1 / len(frame)), 10_000)
    again = draws @ worth / len(frame)
    expected = (again.max(axis=1) - worth.mean(axis=0)[again.argmax(axis=1)]).mean()
    result = study(frame).decide(cost_ratio=4).to_dict()
    assert result["candidates"]["optimism"] == pytest.approx(expected, rel=0.15)
    assert "optimistic-choice" in [each["code"] for each in result["warnings"]]


def test_with_a_split_the_pick_sees_one_part_and_its_cost_is_that_of_the_other():
    frame = runs()
    perfect = np.where(frame.y, 0.9, 0.1)
    frame["run_0"] = np.where(frame.part == "a", perfect, 1 - perfect)
    split = study(frame, split="part", choose_on="a", report_on="b")
    result = split.decide(cost_ratio=4, bootstrap=0).to_dict()
    candidates = result["candidates"]
    assert {pick["name"] for pick in candidates["picks"].values()} == {"run_0"}
    assert np.argmin(column(candidates, "net_benefit")) == 0
    assert candidates["picks"]["net_benefit"]["rank_agreement_reported"] < 1
    assert "optimistic-choice" not in [each["code"] for each in result["warnings"]]


def test_without_censoring_follow_up_changes_nothing():
    frame = runs()
    frame["years"] = np.where(frame.y, 1, 9)
    timed, plain = ranked(frame, time="years", horizon=5), ranked(frame)
    for key, pick in plain["picks"].items():
        assert column(timed, key) == pytest.approx(column(plain, key))
        assert timed["picks"][key]["cost"] == pytest.approx(pick["cost"])


def test_the_stored_options_reopen_the_same_primary_after_the_preference_has_moved():
    frame = runs()
    first = decided(frame, preferring(0.25), select_by="net_benefit").analysis
    fresh = decided(frame, preferring(20), select_by="net_benefit").analysis
    assert first.primary.name != fresh.primary.name
    stored = first.cohort.origin.options
    again = with_primary(reading.read_cohort(frame, stored), preferring(20))
    assert (again.scores[0].name, again.origin.options) == (first.primary.name, stored)
    for told in (candidate_summary, methods_paragraph):
        assert "under earlier settings" in told(decide(first, preferring(20)))
        assert "under earlier settings" not in told(decide(first, preferring(0.25)))

    named = with_primary(reading.read_cohort(frame, replace(stored, score=("run_1",))), Choice())
    assert (named.scores[0].name, named.origin.options.select_by) == ("run_1", None)


def test_a_study_picks_again_for_each_decision_but_sorts_once(monkeypatch):
    built, build = [], CandidateScores.of
    monkeypatch.setattr(CandidateScores, "of", lambda *given: built.append(given) or build(*given))
    one = study(runs(), select_by="net_benefit")
    for ratio in (0.25, 20):
        result = one.decide(cost_ratio=ratio, bootstrap=0).to_dict()
        assert result["models"][0]["name"] == result["candidates"]["picks"]["net_benefit"]["name"]
    assert len(built) == 1


def test_the_default_metric_is_the_first_that_can_tell_the_candidates_apart():
    frame = runs()
    assert ranked(frame)["select_by"] == "log_loss"
    assert ranked(frame, scale="raw")["select_by"] == "auroc"
    frame.loc[frame.y.idxmax(), NAMES] = 0.0
    result = ranked(frame)
    assert (result["select_by"], result["picks"]["log_loss"]["name"]) == ("brier", None)
    with pytest.raises(cutline.CutlineError, match="infinite"):
        ranked(frame, select_by="log_loss")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"select_by": "luck"}, "no metric “luck”"),
        ({"select_by": "net_benefit"}, "needs a cost ratio"),
        ({"select_by": "brier", "scale": "raw"}, "needs risks"),
        ({"select_by": "auroc", "score": "run_1"}, "named as the primary"),
        ({"select_by": "auroc", "score": "run_1", "candidates": None}, "no candidates"),
    ],
)
def test_a_selection_that_cannot_be_made_is_refused(options, cause):
    with pytest.raises(cutline.CutlineError, match=cause):
        study(runs(), **options).decide(bootstrap=0)


def test_one_fixed_cut_off_cannot_rank_raw_scores():
    decision = study(runs(), scale="raw").decide(cost_ratio=4, threshold=0.3, bootstrap=0)
    result = decision.to_dict()["candidates"]
    assert "“fixed” cannot rank" in result["problem"]
    assert set(column(result, "net_benefit")) == {None}
    assert "“fixed” cannot rank" in " ".join(str(decision).split())


def test_views_wait_for_the_last_stage_then_follow_the_preference_over_one_figure():
    choice, options = preferring(9), frozenset({"accuracy"})
    cohort = with_primary(reading.read_cohort(CHECKPOINTS.path, CHECKPOINTS.options), choice)
    *pending, last = (decide(stage, choice) for stage in analyse_in_stages(cohort, QUICK))
    for decision in pending:
        assert candidate_tables(decision) == CANDIDATES.figure(decision, options).lines == ()
        assert CANDIDATES.marks(decision, options).point is None
        assert "being worked out" in candidate_summary(decision)
    moved = decide(last.analysis, preferring(100))
    assert CANDIDATES.figure(last, options) is CANDIDATES.figure(moved, options)
    assert CANDIDATES.figure(last, options).legend[0].label == "accuracy"
    assert CANDIDATES.marks(last, options).guide != CANDIDATES.marks(moved, options).guide
    for decision in (last, moved):
        marks, (picks, every) = CANDIDATES.marks(decision, options), candidate_tables(decision)
        best = standings_of(decision).chosen.pick
        assert (marks.point.x, marks.point.y) == marks.guide[best] == (best + 1, 1)
        assert every.rows[0].key == picks.rows[-1].key == cohort.candidates[best].name
        assert [row.key for row in every.rows if row.kind == "chosen"] == [cohort.scores[0].name]


def test_the_command_line_selects_and_reports(tmp_path, capsys):
    runs()[["y", *NAMES]].to_csv(path := tmp_path / "runs.csv", index=False)
    flags = ["--candidates=run_*", "--select-by=f1", "--cost-ratio=4", "--bootstrap=0"]
    assert main(["evaluate", str(path), *flags, "--all"]) == 0
    printed = capsys.readouterr().out
    assert "was picked from 5 candidates by F1" in printed
    assert "WHAT EACH METRIC PICKS" in printed


def test_the_workspace_applies_a_searching_rule_to_the_candidates_in_the_background(qtbot):
    workspace = Workspace(jobs := Jobs())
    cohort = reading.read_cohort(CHECKPOINTS.path, CHECKPOINTS.options)
    workspace.load(lambda progress: (Dataset(cohort), preferring(9)))
    qtbot.waitUntil(lambda: workspace.is_complete, timeout=30_000)
    assert (
        workspace.dataset.cohort.origin.options.picked == workspace.decision.analysis.primary.name
    )
    workspace.choose(workspace.decision.choice.with_step(rule=RuleChoice("youden")))
    assert (candidate_tables(workspace.decision), workspace.is_complete) == ((), False)
    qtbot.waitUntil(lambda: workspace.is_complete, timeout=30_000)
    assert "by the rule “Youden index”" in candidate_tables(workspace.decision)[1].note
    jobs.shut_down()


def test_a_record_verifies_when_tied_candidates_change_places():
    frame = runs().assign(run_twin=lambda rows: rows[NAMES[-1]] * 0.999)
    record = study(frame).decide(cost_ratio=4, bootstrap=0).record("Agreed.")
    assert record.verify(frame[frame.columns[::-1]]) == []
