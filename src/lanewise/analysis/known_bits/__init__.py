"""Which bits of each value are the same whenever it is not poison.

known = KnownBitsAnalysis(function)
known.of(index).maximum < 4
known.of(vector, lane=2).zeros
"""

from .bits import KnownBits
from .solver import KnownBitsAnalysis, Tables

__all__ = ["KnownBits", "KnownBitsAnalysis", "Tables"]
