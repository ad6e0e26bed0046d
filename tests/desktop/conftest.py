import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from cutline.desktop.recording import drafts
from cutline.widgets.record.pages import Pages
from tests.driver import Driver


class Person:
    """Answers the dialogs that wait: gives the next file's name, and clicks the next button."""

    def __init__(self, monkeypatch):
        self.files, self.answers, self.asked = [], [], []
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(self.files.pop(0)), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(self.files.pop(0)))
        self.timer = QTimer(interval=5)
        self.timer.timeout.connect(self._answer)
        self.timer.start()

    def _answer(self):
        for box in QApplication.topLevelWidgets():
            if box.objectName() == "record_question" and box.isVisible():
                self.asked.append(box.text())
                wanted = self.answers.pop(0) if self.answers else box.escapeButton().text()
                next(each for each in box.buttons() if each.text() == wanted).click()


@pytest.fixture
def person(qapp, monkeypatch):
    monkeypatch.setattr(Pages, "dots_per_inch", 10)
    monkeypatch.setattr(drafts, "AUTOSAVE_MS", 0)
    person = Person(monkeypatch)
    yield person
    person.timer.stop()
    assert (person.files, person.answers) == ([], [])


@pytest.fixture
def second(qapp):
    """Opens more windows."""
    made = []
    yield lambda: made.append(Driver(qapp)) or made[-1]
    for each in made:
        each.close()
