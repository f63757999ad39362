"""Seeds Hypothesis. The tests use the default device, which INSIGHT_DEVICE chooses."""

import os

import insight as ins
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "insight",
    max_examples=int(os.environ.get("INSIGHT_TEST_EXAMPLES", "25")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("insight")


@pytest.fixture(autouse=True, scope="module")
def signals_stay_on_their_device(request):
    ins.allow_cpu_fallback(not request.path.name.startswith("test_signal"))


@pytest.fixture
def no_matplotlib(tmp_path):
    """The variables under which a demo finds no Matplotlib."""
    (tmp_path / "matplotlib.py").write_text("raise ImportError")
    folders = [str(tmp_path), os.environ.get("PYTHONPATH", "")]
    return {"PYTHONPATH": os.pathsep.join(folders)}
