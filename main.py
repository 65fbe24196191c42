"""Opens the Tourcast window: `python main.py [FILE]`."""

import sys

from tourcast_gui.shell.app import main

if __name__ == "__main__":
    sys.exit(main())
