import importlib
import pkgutil

import pytest

import oddsmith
from oddsmith.budget import Budget

# Hypothesis draws on the constants of the modules loaded so far, so its examples would depend on the tests' order.
for module in pkgutil.walk_packages(oddsmith.__path__, "oddsmith."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)


@pytest.fixture(scope="module")
def budget():
    """For a module that calls the kernels directly, where a public function would have opened a budget."""
    with Budget(work=10**10):
        yield
