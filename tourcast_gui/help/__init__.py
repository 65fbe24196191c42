"""The manual, the About box and the report of unexpected errors."""

from tourcast_gui.help.actions import add_help_actions
from tourcast_gui.help.errors import install_error_reporting

__all__ = ["add_help_actions", "install_error_reporting"]
