import doctest
import pkgutil
from importlib import import_module

from airshed import core


def test_the_examples_run():
    names = [found.name for found in pkgutil.walk_packages(core.__path__, "airshed.core.")]
    results = [doctest.testmod(import_module(name)) for name in names]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 20
