"""The frame of the planning dialogs, and one that asks for a name."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from tourcast_gui.widgets.fields import TextEdit
from tourcast_gui.widgets.layout import column, form, row
from tourcast_gui.widgets.text import Label, Message, button


class Dialog(QDialog):
    """Deletes itself when closed. `confirm` may raise a refusal, which keeps the dialog open."""

    def __init__(self, title: str, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.message = Message()

    def lay_out(self, *parts: QWidget | QLayout, confirm: str = "") -> None:
        """Without `confirm`, the only button is Close."""
        buttons = [button("Cancel" if confirm else "Close", self.reject)]
        if confirm:
            self.confirm_button = button(confirm, self._try_to_confirm, "primary")
            self.confirm_button.setDefault(True)
            buttons.append(self.confirm_button)
        self.setLayout(column(*parts, self.message, row(None, *buttons), margin=14, spacing=10))

    def confirm(self) -> None:
        self.accept()

    def _try_to_confirm(self) -> None:
        with self.message.catching():
            self.confirm()


class NameDialog(Dialog):
    def __init__(
        self,
        title: str,
        parent: QWidget,
        name: str,
        use: Callable[[str], object],
        *,
        confirm: str = "OK",
        explanation: str = "",
    ) -> None:
        super().__init__(title, parent)
        self._use = use
        self.name = TextEdit("Name")
        self.name.setText(name)
        self.name.selectAll()
        above = [Label(explanation, "muted")] if explanation else []
        self.lay_out(*above, form(("Name", self.name)), confirm=confirm)
        self.setMinimumWidth(380)

    def confirm(self) -> None:
        self._use(self.name.text().strip())
        self.accept()
