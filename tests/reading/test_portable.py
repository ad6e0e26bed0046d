"""pyreadstat before 1.3.7 reads many decimals of an SPSS portable file one float too low."""

import tomllib
from pathlib import Path

import pandas as pd
import pyreadstat

import cutline


def test_a_score_exactly_on_the_cutoff_is_flagged(tmp_path):
    risks = [hundredths / 100 for hundredths in range(1, 100)]
    frame = pd.DataFrame({"OUTCOME": [0, 1, 1] * 33, "RISK": risks})
    pyreadstat.write_por(frame, tmp_path / "a.por")
    study = cutline.read(tmp_path / "a.por")
    at_57 = study.decide(threshold=0.57, bootstrap=0)
    assert at_57.tp + at_57.fp == 43
    assert at_57.threshold_table()["threshold"].tolist() == risks[::-1]


def test_no_version_that_misreads_them_can_be_installed():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    (needed,) = [x for x in project["project"]["dependencies"] if x.startswith("pyreadstat>=")]
    assert tuple(map(int, needed.partition(">=")[2].split("."))) >= (1, 3, 7)
