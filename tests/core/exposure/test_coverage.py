import numpy as np
import pytest

from airshed.core.exposure import Outline


def star(seed, centre=(6, 5), reach=7):
    rng = np.random.default_rng(seed)
    angle = np.linspace(0, 2 * np.pi, 17, endpoint=False) + rng.uniform(0, 0.3, 17)
    ring = centre + rng.uniform(0.3, 1, (17, 1)) * reach * np.c_[np.cos(angle), np.sin(angle)]
    return np.vstack([ring, ring[:1]])


def area_in_cell(ring, column, row):
    """By Sutherland and Hodgman's clipping."""
    points = list(ring[:-1] - (column, row))
    for axis, sign, edge in ((0, 1, 0), (0, -1, 1), (1, 1, 0), (1, -1, 1)):
        kept = []
        for a, b in zip(points, points[1:] + points[:1]):
            depth_a, depth_b = sign * (a[axis] - edge), sign * (b[axis] - edge)
            kept += [a] * bool(depth_a >= 0)
            if depth_a * depth_b < 0:
                kept.append(a + (b - a) * depth_a / (depth_a - depth_b))
        points = kept
    x, y = np.reshape(points, (-1, 2)).T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@pytest.mark.parametrize("seed", range(4))
def test_shares_equal_those_from_clipping_each_cell(seed):
    ring = star(seed)[:: (-1) ** seed]
    expected = [[area_in_cell(ring, column, row) for column in range(3, 10)] for row in range(2, 8)]
    np.testing.assert_allclose(
        Outline.of([ring], [False]).coverage(3, 2, 7, 6), expected, atol=2e-9
    )


def test_a_hole_is_left_out_whichever_way_it_turns():
    outer, inner = star(0), star(1, reach=1.5)
    whole, hole = (Outline.of([ring], [False]).coverage(-2, -3, 16, 16) for ring in (outer, inner))
    for ring in (inner, inner[::-1]):
        outline = Outline.of([outer, ring], [False, True])
        np.testing.assert_allclose(outline.coverage(-2, -3, 16, 16), whole - hole, atol=2e-9)
        assert outline.area == pytest.approx((whole - hole).sum())


def test_parts_of_cells_add_up_to_the_cells():
    outline = Outline.of([star(2)], [False])
    parts = outline.coverage(1, 1, 8, 5, split=3).reshape(5, 3, 8, 3).mean(axis=(1, 3))
    np.testing.assert_allclose(parts, outline.coverage(1, 1, 8, 5), atol=2e-9)


def test_a_window_wholly_inside_or_outside():
    outline = Outline.of([star(3, reach=100)], [False])
    np.testing.assert_allclose(outline.coverage(5, 5, 2, 2), 1)
    assert not outline.coverage(500, 5, 2, 2).any()
    assert not outline.coverage(-500, 5, 2, 2).any()
