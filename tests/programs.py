"""Other programs that judge what Tourcast writes. `make test` installs them on Debian."""

import os
import shutil

import pytest


def program(name):
    """Its path. Without it the test is skipped, except in CI, where every check must run."""
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
