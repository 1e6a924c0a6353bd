import numpy as np

from support.downloads import write_downloads
from support.qgis import read_layer, read_raster, run_page


def test_the_tutorials_commands_make_a_map_close_to_the_truth(tmp_path):
    truth = write_downloads(tmp_path / "downloads")
    run_page("docs/tutorial.md", tmp_path)
    assert read_layer(tmp_path / "stations.gpkg")["count"].between(18, 24).all()
    mapped, labels = read_raster(tmp_path / "pm25.tif")
    assert labels == [f"2023-03-{day:02}" for day in range(1, 11)]
    assert np.sqrt(np.mean((mapped - truth) ** 2)) < 0.5 * np.sqrt(truth.var(axis=(1, 2)).mean())
    assert "kriging" in (tmp_path / "report.html").read_text(encoding="utf-8")
