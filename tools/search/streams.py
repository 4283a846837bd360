"""The arena's chance: SplitMix64 in a NumPy record, with the `random` method of a `Random`.

Each seat of each match has a stream of its own. So two candidates meet the same luck, and fewer
matches tell them apart. It is also much quicker than Numba's own generator.
"""

import numba
import numpy as np
from numba.extending import overload_method

STREAM = np.dtype([("state", np.uint64)], align=True)


@numba.njit(_nrt=False)
def start(stream, seed, match, number):
    stream.state = _mixed(_mixed(np.uint64(seed)) + np.uint64(match * 16 + number))


@numba.njit(_nrt=False)
def draw(stream):
    stream.state += np.uint64(0x9E3779B97F4A7C15)
    return np.int64(_mixed(stream.state) >> np.uint64(11)) * 2.0**-53


@numba.njit(_nrt=False)
def _mixed(bits):
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@overload_method(numba.types.Record, "random")
def _random(stream):
    return lambda stream: draw(stream)
