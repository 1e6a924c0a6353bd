"""The local-regression engine that GWR, TWR, GTWR, GLR and MGWR share.

`moments` weighs and sums, `solver` solves, and the rest is built on those two.
"""

from .criteria import CRITERIA
from .kernels import KERNELS, Kernel
from .regression import LocalRegression
from .search import Curve, Search

__all__ = ["CRITERIA", "KERNELS", "Curve", "Kernel", "LocalRegression", "Search"]
