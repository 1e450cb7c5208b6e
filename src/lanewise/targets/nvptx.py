"""NVPTX: aligned loads under a constant mask, and from sm_100 such stores of 256 bits to global memory."""

from __future__ import annotations

from .features import FeatureRules
from .target import MaskedAccess, Target

_GLOBAL_MEMORY = 1
# Without a ptx<N> feature, a chip gets the oldest PTX that knows it. For these that is older than 8.8.
_BEFORE_PTX_88 = ("sm_100", "sm_100a", "sm_101", "sm_101a", "sm_120", "sm_120a")


class Nvptx(Target):
    __slots__ = ("_wide_stores",)

    def __init__(self, cpu: str, features: str) -> None:
        super().__init__(True, True)
        enabled = FeatureRules({}, {}).resolve("", features) | {cpu}
        ptx = _newest("ptx", enabled)
        has_ptx_88 = ptx >= 88 if ptx else cpu not in _BEFORE_PTX_88
        self._wide_stores = _newest("sm_", enabled) >= 100 and has_ptx_88

    def is_native(self, access: MaskedAccess) -> bool:
        if not access.constant_mask or access.element == "ptr" or access.align * 8 < access.bits:
            return False
        if access.operation == "load":
            return access.element_bits >= 8
        return (
            access.operation == "store"
            and self._wide_stores
            and access.address_space == _GLOBAL_MEMORY
            and access.bits == 256
            and access.element_bits in (32, 64)
        )


def _newest(prefix: str, names: set[str]) -> int:
    """The largest version among names such as ptx88 or sm_100a, or 0."""
    versions = [name.removeprefix(prefix).rstrip("af") for name in names if name.startswith(prefix)]
    return max((int(version) for version in versions if version.isdecimal() and len(version) <= 4), default=0)
