"""What a benchmark is. `run.py` finds them in `bench_*.py` and runs each in a new process.

A benchmark is a function that sets up its inputs and gives the calls to time, so set-up is free:

    @benchmark("GWR, 390 × 8", speedup=3)
    def gwr_small(seed):
        rows = network(390, 8, seed=seed).observations()
        return Race(ours=lambda: GWR().fit(rows).summary(), peer=..., peer_name="fastgwr")

With `qgis=True` it runs in QGIS's Python; otherwise in the one that has the peers.
"""

import atexit
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

BENCHMARKS = {}


@dataclass
class OwnTime:
    """What a call gives when it has timed itself, as a peer run as a program does."""

    seconds: float
    result: object = None


@dataclass
class Race:
    ours: Callable
    peer: Optional[Callable] = None
    peer_name: str = ""
    remark: Optional[Callable] = None
    """Gets both results (ours alone, with no peer), and says in a few words how they compare."""


@dataclass
class Benchmark:
    title: str
    set_up: Callable
    speedup: Optional[float]
    seconds: Optional[float]
    gigabytes: Optional[float]
    qgis: bool


def benchmark(title, *, speedup=None, seconds=None, gigabytes=None, qgis=False):
    """Register a benchmark's targets: a ratio to the peer, or a time and a peak of memory."""

    def register(set_up):
        BENCHMARKS[set_up.__name__] = Benchmark(title, set_up, speedup, seconds, gigabytes, qgis)
        return set_up

    return register


def scratch():
    """A folder that goes when the process ends."""
    folder = Path(tempfile.mkdtemp(prefix="airshed-bench-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def running(name, **parameters):
    """The race of an algorithm through `processing.run`."""
    from support import qgis

    qgis.start()
    return Race(ours=lambda: qgis.run(name, **parameters))
