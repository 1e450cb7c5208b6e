"""Resolve a CPU and a "target-features" string to the set of features that are on."""

from __future__ import annotations


class FeatureRules:
    """How one family's features imply each other, and which of them each CPU has.

    Both tables map features to the names that bring them, as words: {"avx": "avx2 fma"} says that avx2
    and fma each imply avx. They need hold only what can switch a feature that the family reads on or off.
    """

    __slots__ = ("_implies", "_implied_by", "_cpus")

    def __init__(self, implied_by: dict[str, str], cpus: dict[str, str]) -> None:
        self._cpus = cpus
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
        for brought, cpus in self._cpus.items():
            if cpu in cpus.split():
                self._enable(enabled, brought.split())
        for entry in features.split(","):
            if entry.startswith("+"):
                self._enable(enabled, [entry[1:]])
            else:
                self._disable(enabled, [entry.removeprefix("-")])
        return enabled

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
