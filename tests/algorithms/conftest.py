import pytest

from support import qgis


@pytest.fixture(scope="session", autouse=True)
def plugin():
    return qgis.start()
