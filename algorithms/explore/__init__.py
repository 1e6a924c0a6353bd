"""Explore: describing the data, and the steps that go in front of a model."""
