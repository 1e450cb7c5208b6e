"""Resolve a CPU and a "target-features" string to the set of features that are on."""

from __future__ import annotations

from ..patterns import pattern


class FeatureRules:
    """How one family's features imply each other, and which of them each CPU has.

    Both tables map features to the names that bring them, as words: {"avx": "avx2 fma"} says that avx2
    and fma each imply avx. They need hold only what can switch a feature that the family reads on or off.
    Among the features of a CPU, the name of another stands for all that it has.
    """

    __slots__ = ("_implies", "_implied_by", "_cpus")

    def __init__(self, implied_by: dict[str, str], cpus: dict[str, str]) -> None:
        self._cpus: dict[str, list[str]] = {}
        for brought, names in cpus.items():
            for cpu in names.split():
                self._cpus.setdefault(cpu, []).extend(brought.split())
        self._implies: dict[str, list[str]] = {}
        self._implied_by: dict[str, list[str]] = {}
        for bases, extensions in implied_by.items():
            for base in bases.split():
                for extension in extensions.split():
                    self._implies.setdefault(extension, []).append(base)
                    self._implied_by.setdefault(base, []).append(extension)

    def resolve(self, cpu: str, features: str, baseline: str = "") -> set[str]:
        """Start from `baseline` and the CPU, then apply each "+name" or "-name" in order."""
        enabled: set[str] = set()
        self._enable(enabled, baseline.split())
        self._enable(enabled, self._features_of(cpu))
        for entry in features.split(","):
            if entry.startswith("+"):
                self._enable(enabled, [entry[1:]])
            else:
                self._disable(enabled, [entry.removeprefix("-")])
        return enabled

    def _features_of(self, cpu: str) -> list[str]:
        brought = self._cpus.get(cpu, ())
        return [feature for each in brought for feature in self._features_of(each) or [each]]

    # Both walks keep the set closed under implication, so each can stop at a feature that is already right.

    def _enable(self, enabled: set[str], pending: list[str]) -> None:
        while pending:
            feature = pending.pop()
            if feature not in enabled:
                enabled.add(feature)
                pending.extend(self._implies.get(feature, ()))

    def _disable(self, enabled: set[str], pending: list[str]) -> None:
        while pending:
            feature = pending.pop()
            if feature in enabled:
                enabled.remove(feature)
                pending.extend(self._implied_by.get(feature, ()))


def meets_needs(enabled: set[str], name: str, needs: dict[str, str]) -> bool:
    """Whether a name matches some pattern of `needs`, and has the features of each one that it matches.

    "a b|c" is met by a and b together, or by c.
    """
    asked = [needed for source, needed in needs.items() if pattern(source).search(name)]
    return bool(asked) and all(
        any(enabled.issuperset(way.split()) for way in each.split("|")) for each in asked
    )
