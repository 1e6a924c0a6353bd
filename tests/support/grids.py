"""Raster files in the forms that agencies publish."""

import numpy as np
from osgeo import gdal, gdal_array, osr

UTM = "EPSG:32650"
KILOMETRE = (500_000, 1_000, 0, 4_000_000, 0, -1_000)


def wkt(code):
    system = osr.SpatialReference()
    system.SetFromUserInput(code)
    return system.ExportToWkt()


def save(
    path, values, transform=KILOMETRE, crs=UTM, *, nodata=None, scale=None, bands=(), options=()
):
    """A GeoTIFF of the values' own type, whose first axis of three is the bands."""
    values = np.asarray(values)
    stack = values[None] if values.ndim == 2 else values
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(values.dtype)
    size = stack.shape[::-1]
    dataset = gdal.GetDriverByName("GTiff").Create(str(path), *size, kind, list(options))
    if transform:
        dataset.SetGeoTransform(transform)
    if crs:
        dataset.SetProjection(wkt(crs))
    for index in range(len(stack)):
        band = dataset.GetRasterBand(index + 1)
        if nodata is not None:
            band.SetNoDataValue(nodata)
        if scale:
            band.SetScale(scale[0])
            band.SetOffset(scale[1])
        if bands:
            band.SetDescription(bands[index])
    dataset.WriteArray(values)
    dataset.FlushCache()
    return path


def save_netcdf(path, variables, lon, lat, time, time_units, **time_attributes):
    """Variables of shape (time, latitude, longitude), laid out as ERA5's are."""
    path.parent.mkdir(parents=True, exist_ok=True)
    dataset = gdal.GetDriverByName("netCDF").CreateMultiDimensional(str(path))
    root, number = dataset.GetRootGroup(), gdal.ExtendedDataType.Create(gdal.GDT_Float64)

    def add(name, dimensions, values, attributes):
        array = root.CreateMDArray(name, dimensions, number)
        array.Write(np.ascontiguousarray(values, dtype=float))
        for key, text in attributes.items():
            array.CreateAttribute(key, [], gdal.ExtendedDataType.CreateString()).Write(text)

    axes = {
        "valid_time": (time, {"units": time_units, "axis": "T", **time_attributes}),
        "latitude": (lat, {"units": "degrees_north"}),
        "longitude": (lon, {"units": "degrees_east"}),
    }
    dimensions = [root.CreateDimension(name, None, None, len(axes[name][0])) for name in axes]
    for dimension, (name, (values, attributes)) in zip(dimensions, axes.items()):
        add(name, [dimension], values, attributes)
    for name, values in variables.items():
        add(name, dimensions, values, {})
    return path
