import numpy as np
import pytest

from airshed.core.automatic.triangular import BAND, cholesky, precision, whitening


@pytest.mark.parametrize("size", [1, BAND, BAND + 1, 3 * BAND + 17])
def test_bands_give_what_lapack_gives_whole(size):
    x = np.random.default_rng(size).normal(size=(size, 20))
    matrix, noise = x @ x.T, np.linspace(0.5, 1, size)
    whole = matrix + np.diag(noise + 1e-5)
    lower = cholesky(matrix, noise)
    np.testing.assert_allclose(lower, np.linalg.cholesky(whole), atol=1e-11)
    np.testing.assert_allclose(whitening(lower.copy()), np.linalg.inv(lower), atol=1e-11)
    np.testing.assert_allclose(precision(lower), np.linalg.inv(whole), atol=1e-11)
