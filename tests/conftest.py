import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from tests.exporting.well_formed import check_exported_workbooks

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=30)
settings.load_profile("quick")


@pytest.fixture
def tmp_path(tmp_path):
    """Every workbook that a test exports, in any process, is checked when the test ends."""
    yield tmp_path
    check_exported_workbooks(tmp_path)
