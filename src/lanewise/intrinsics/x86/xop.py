"""Of AMD's XOP, only which lanes `vfrcz` reads is known."""

from __future__ import annotations

from . import XOP
from .approximations import depends_on
from .table import FLOATS, Table

TABLE = Table(floating=True, stays=XOP)

for _size, _lane in FLOATS.items():
    TABLE.lanewise(f"xop.vfrcz.p{_size} xop.vfrcz.p{_size}.256", f"*{_lane} <- *{_lane}", depends_on)
    TABLE.lanewise(f"xop.vfrcz.s{_size}", f"*{_lane} <- *{_lane}:low", depends_on)
