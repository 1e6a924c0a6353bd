"""All that knows QGIS or GDAL, and no statistics. Each toolbox group is a folder."""
