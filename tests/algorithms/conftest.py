import pytest

from support import qgis
from support.sample import write_sample

# Processing can be imported only once QGIS has started, and test modules import it.
qgis.start()


@pytest.fixture(scope="session")
def plugin():
    return qgis.start()


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Three simulated months on a small grid. Tests must not change its files."""
    return write_sample(tmp_path_factory.mktemp("sample"), cell=10_000, stations=45, months=3)


@pytest.fixture
def study(sample):
    """The parameters that give any model the sample."""
    return {
        "INPUT": sample.stations,
        "TARGET": "pm25",
        "DATE": "month",
        "RASTER_FOLDER": sample.rasters,
    }
