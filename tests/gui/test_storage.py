import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from tests.gui.driving import click, project_of
from tourcast.project.file import load_project
from tourcast_gui.shell.window import MainWindow
from tourcast_gui.state.autosave import abandoned_copy, recovery_folder
from tourcast_gui.state.document import Document
from tourcast_gui.state.recent import recent_files

Answer = QMessageBox.StandardButton


@pytest.fixture
def edited(window, document, tmp_path):
    """A saved project, with one unsaved edit."""
    window.storage.start(project_of())
    window.storage.save_to(path := tmp_path / "plan.tourcast")
    document.edit_training("Range", first="2014")
    return path


def first_period(path):
    return load_project(path).entries[0].plan.training.first


def test_closing_asks_and_cancel_or_a_failed_save_keeps_the_window(window, edited, answers):
    answers += [Answer.Cancel, Answer.Save, Answer.Save]
    assert not window.close()
    edited.unlink()
    edited.mkdir()
    assert not window.close()
    assert "could not be saved" in window.banner.message.text()
    edited.rmdir()
    assert window.close()
    assert first_period(edited) == "2014"


def test_undoing_back_to_what_was_saved_is_no_change(window, edited):
    assert window.isWindowModified()
    window.menus.undo.trigger()
    assert not window.isWindowModified()


def test_save_as_adds_the_suffix_and_is_remembered(window, edited, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "v1.2"), ""))
    window.menus.save_as.trigger()
    assert recent_files() == [tmp_path / "v1.2.tourcast", edited]
    assert (first_period(recent_files()[0]), first_period(edited)) == ("2014", None)


def test_saving_on_the_way_to_reopening_the_same_file_shows_what_was_saved(
    window, document, edited, answers
):
    answers.append(Answer.Save)
    window.opener.open([edited])
    assert document.entry.plan.training.first == "2014"


def test_what_is_still_being_typed_is_saved(qtbot, window, edited):
    unit = window.workspace.panels.open("Data").unit
    window.activateWindow()
    unit.setFocus()
    qtbot.waitUntil(unit.hasFocus)
    qtbot.keyClicks(unit, "nights")
    window.menus.save.trigger()
    assert load_project(edited).entries[0].series.unit == "nights"


def test_unsaved_work_is_recovered_after_a_crash(qtbot, window, document, edited):
    autosave = window.storage.autosave
    autosave.flush()
    autosave.wait()
    assert abandoned_copy() is None  # its window is still running
    autosave._copy.lock.unlock()  # as when that process has died
    qtbot.addWidget(second := MainWindow(Document(document.jobs)))
    assert '"plan"' in second.recovery.message.text()
    click(second.recovery, "Recover it")
    assert second.document.project == document.project
    assert (second.isWindowModified(), first_period(edited)) == (True, None)
    second.menus.save.trigger()
    second.storage.autosave.wait()
    assert (first_period(edited), list(recovery_folder().iterdir())) == ("2014", [])


def test_a_clean_close_leaves_no_copy(window, edited):
    window.storage.autosave.flush()
    window.storage.autosave.wait()
    assert list(recovery_folder().glob("*.tourcast"))
    window.close()
    assert not list(recovery_folder().iterdir())
