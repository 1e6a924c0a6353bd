"""Interpolate: maps from the stations alone."""
