"""Prepare: from downloads to a table that a model can take."""
