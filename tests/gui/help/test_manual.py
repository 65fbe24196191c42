import re

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QGuiApplication, QImage, QTextDocument

from tourcast.core.assets import DOCS
from tourcast_gui.help.manual import Manual


@pytest.fixture
def manual(qtbot, tmp_path):
    picture = QImage(1440, 100, QImage.Format.Format_RGB32)
    picture.fill("teal")
    picture.save(str(tmp_path / "wide.png"))
    filler = "A line.\n\n" * 200
    (tmp_path / "guide.md").write_text("# Guide\n\n![A chart](wide.png)\n\nRead on.")
    (tmp_path / "events.md").write_text(f"# Events\n\n{filler}## Earlier hosts\n\nSydney\n{filler}")
    qtbot.addWidget(manual := Manual(None, tmp_path))
    manual.show()
    return manual


def test_it_starts_at_the_guide_with_its_picture_scaled_to_fit(manual):
    assert [manual.contents.item(n).text() for n in range(2)] == ["Guide", "Events"]
    assert "Read on." in manual.page.toPlainText()
    picture = manual.page.loadResource(QTextDocument.ResourceType.ImageResource, QUrl("wide.png"))
    assert picture.pixelColor(5, 5).name() == "#008080"
    assert picture.width() < manual.page.viewport().width()


def test_a_link_leads_to_a_heading_and_back(manual):
    manual.page.anchorClicked.emit(QUrl("events.md#earlier-hosts"))
    assert manual.contents.currentRow() == 1
    heading = manual.page.cursorRect(manual.page.document().find("Earlier hosts"))
    assert manual.page.verticalScrollBar().value() > 0
    assert manual.page.viewport().rect().contains(heading.center())
    manual.back.click()
    assert manual.page.path.name == "guide.md"
    assert not manual.back.isEnabled()


def test_links_out_of_the_manual_are_not_followed(manual):
    manual.page.anchorClicked.emit(QUrl("https://example.org/a"))
    assert QGuiApplication.clipboard().text() == "https://example.org/a"
    manual.page.anchorClicked.emit(QUrl("../README.md"))
    assert "not in this manual" in manual.message.text()
    assert manual.page.path.name == "guide.md"


def test_search_finds_the_page_and_the_word(manual):
    manual.search.setText("sydney")
    assert manual.contents.isRowHidden(0)
    assert manual.page.textCursor().selectedText() == "Sydney"
    manual.search.setText("Atlantis")
    assert "No page mentions" in manual.message.text()


@pytest.mark.parametrize("page", sorted(DOCS.glob("*.md")), ids=lambda page: page.name)
def test_each_real_page_has_a_title_and_no_broken_link(page):
    text = page.read_text("utf-8")
    assert text.startswith("# ")
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", text)
    assert [each for each in targets if not (DOCS / each).exists()] == []
