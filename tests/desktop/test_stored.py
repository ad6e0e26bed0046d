"""What the first release kept on users' computers must open in every later one."""

import shutil
from pathlib import Path

from cutline.core.policy.preference import Preference
from cutline.core.records.writing import Autosave
from cutline.desktop.settings.recent import RecentFiles
from cutline.desktop.settings.storage import SettingsFile

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_an_autosave_of_the_first_release_opens_whole():
    autosave = Autosave.from_bytes((FIXTURES / "autosave-v1.json").read_bytes())
    assert autosave.data_options.score == ("risk",)
    assert autosave.choice.step.preference == Preference.of_risk(0.07)
    assert [each.name for each in autosave.choice.stakeholders] == ["Surgery"]
    assert autosave.writing.details.rationale == "Misses matter most."


def test_settings_of_the_first_release_are_still_read(home):
    home.mkdir()
    shutil.copy(FIXTURES / "settings-v1.json", home / "settings.json")
    recent = RecentFiles(SettingsFile())
    assert recent.paths == [Path("ward.csv")]
    assert recent.choices_for("columns of the ward").positive == "2"
    assert SettingsFile().get("theme", "system") == "dark"
