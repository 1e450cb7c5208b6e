"""The processors and features that each release knows, from `tables/processors.txt`.

A line there has an architecture, a release, and the processors and `+features` that came with it. An older
back end warns about each of those, and some then take the oldest processor that they have.
"""

from __future__ import annotations

from ..ir import string_attribute
from ..ir.triples import Triple
from .catalog import read_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Attributes

_FAMILIES = {"x86": "x86_64", "aarch64": "aarch64", "arm": "arm", "riscv": "riscv64", "wasm": "wasm32"}
_FAMILIES |= {"nvptx": "nvptx64", "ppc": "ppc64", "mips": "mips", "bpf": "bpfel", "loongarch": "loongarch64"}
NAMES = ("target-cpu", "tune-cpu", "target-features")


class Processors:
    __slots__ = ("_family", "_is_64_bits", "_known", "_later")

    def __init__(self, triple: str, version: int) -> None:
        architecture = Triple(triple).architecture
        self._family = next((v for k, v in _FAMILIES.items() if architecture.startswith(k)), architecture)
        self._is_64_bits = "64" in architecture
        self._known: list[str] = []
        self._later: set[str] = set()
        for line in read_table("processors.txt").splitlines():
            if line.startswith(self._family + " "):
                _, release, *names = line.split()
                if int(release) <= version:
                    self._known += names
                else:
                    self._later.update(names)

    def respelled(self, attributes: Attributes) -> dict[str, str]:
        """The text of each of `NAMES` that changes; "" for one that goes."""
        cpu, tuning, features = [attributes.get(each) or "" for each in NAMES]
        listed, new_cpu = [each for each in features.split(",") if each], cpu
        if not self._known:
            return {}
        if cpu in self._later:
            new_cpu = self._nearest(cpu)
            if self._family == "x86_64":
                from ..targets.x86_features import RULES

                # They decide how vectors are passed, and which intrinsics compile.
                listed = [f"+{each}" for each in sorted(RULES.resolve(cpu, ""))] + listed
                new_cpu = "x86-64" if self._is_64_bits else "pentium4"
        kept = [each if f"+{each[1:]}" not in self._later else self._nearest(each) for each in listed]
        new = (new_cpu, tuning * (tuning not in self._later), ",".join(dict.fromkeys(filter(None, kept))))
        return {
            name: str(string_attribute(name, value)) if value else ""
            for name, old, value in zip(NAMES, (cpu, tuning, features), new, strict=True)
            if value != old
        }

    def _nearest(self, name: str) -> str:
        """Each of NVIDIA's processors and versions of PTX has all that those before it have."""
        stem = name.rstrip("af").rstrip("0123456789")
        numbers = [each[len(stem) :] for each in self._known if each.startswith(stem)]
        if self._family != "nvptx64" or not numbers:
            return ""
        asked = int(name[len(stem) :].rstrip("af") or 0)
        below = [int(each) for each in numbers if each.isdigit() and int(each) <= asked]
        return f"{stem}{max(below)}" if below else ""
