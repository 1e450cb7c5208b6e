"""Which lanes of each value anything depends on, and which bits of those lanes.

demand = DemandAnalysis(function)
demand.lanes(vector)
demand.bits(vector, lane=2)
"""

from .solver import DemandAnalysis

__all__ = ["DemandAnalysis"]
