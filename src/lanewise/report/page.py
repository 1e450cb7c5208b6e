"""Make the page: an overview in plain HTML, and the functions as compressed data that a script shows."""

from __future__ import annotations

import base64
import hashlib
import json
import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from ..ir import Instruction
from ..passes import Remark, Result
from ..prove.verdicts import BOUNDED, PROVED, UNCHANGED, UNDECIDED, WRONG, Verdict
from ..version import __version__
from .history import History
from .labels import distinct, qualified_name, short_name
from .listing import visible
from .recorder import Recorder

# In the order in which they are joined into one script.
_SCRIPTS = (
    "dom",
    "data",
    "tokens",
    "alignment",
    "windowed",
    "cursor",
    "bits",
    "inspector",
    "structs",
    "place",
    "listing",
    "keys",
    "functions",
    "app",
)
# The browser unpacks one bundle of about this many characters to show a function.
_BUNDLE = 1 << 19
_WORST_FIRST = (WRONG, UNDECIDED, BOUNDED, PROVED)
_STAYS_WHOLE = " stays whole: "


@dataclass
class Entry:
    """A function, with all that was said of it."""

    number: int
    history: History
    left: list[Remark] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    verdict: Verdict | None = None
    label: str = ""
    short: str = ""
    """For the list. Neither this nor the label is that of another function."""

    @property
    def changed(self) -> bool:
        return len(self.history.versions) > 1

    def id_of(self, remark: Remark) -> int | None:
        return self.history.id_of(remark.subject) if isinstance(remark.subject, Instruction) else None

    def address(self, about: Remark | Verdict | None) -> str:
        if isinstance(about, Remark):
            return f"#f={self.number}&tab=notes&note={[*self.left, *self.remarks].index(about)}"
        return f"#f={self.number}" + "&tab=verdict" * (about is not None)


def render(recorder: Recorder, result: Result, verdicts: Iterable[Verdict] | None) -> str:
    entries = _entries(recorder)
    by_name = {entry.history.name: entry for entry in entries}
    said = {(remark.subject, remark.reason) for remark in result.left}
    remarks = [each for each in result.remarks if (each.subject, each.reason) not in said]
    for remark in result.left:
        if remark.function in by_name:
            by_name[remark.function].left.append(remark)
    for remark in remarks:
        if remark.function in by_name:
            by_name[remark.function].remarks.append(remark)
    proofs = sorted(verdicts or (), key=lambda verdict: _WORST_FIRST.index(verdict.status))
    for verdict in proofs:
        if verdict.function in by_name:
            by_name[verdict.function].verdict = verdict
    rewrites = [verdict for verdict in proofs if not verdict.is_unchanged]

    bundles = list(_bundles(_details(entry, result) for entry in entries))
    index = {
        "stages": [visible(stage.name) for stage in recorder.stages],
        "functions": [_summary(entry) for entry in entries],
        "bundles": [count for count, _ in bundles],
    }
    style = _asset("page.css")
    script = "\n".join([_asset(f"{name}.js") for name in _SCRIPTS])
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters["number"] = "{:,}".format
    return environment.from_string(_asset("page.html")).render(
        version=__version__,
        path=result.module.path,
        file=os.path.basename(result.module.path),
        triple=result.module.triple,
        stages=recorder.stages,
        counts=result.counts,
        entries=entries,
        by_name=by_name,
        busiest=sorted(
            [e for e in entries if e.changed], key=lambda e: -e.history.versions[0].counts["vectors"]
        ),
        left=_by_reason(result.left),
        left_count=len(result.left),
        remarks=_by_reason(remarks),
        verdicts=None if verdicts is None else rewrites,
        unchanged=len(proofs) - len(rewrites),
        statuses=Counter(verdict.status for verdict in rewrites),
        index=_packed(json.dumps(index)),
        bundles=[packed for _, packed in bundles],
        style=style,
        script=script,
        style_hash=_digest(style),
        script_hash=_digest(script),
    )


def _entries(recorder: Recorder) -> list[Entry]:
    histories = list(recorder.histories.values())
    labels = distinct([qualified_name(each.name) or each.ref for each in histories])
    shorts = distinct([short_name(each.name, each.ref) for each in histories])
    return [Entry(at, each, label=labels[at], short=shorts[at]) for at, each in enumerate(histories)]


def _summary(entry: Entry) -> dict[str, object]:
    versions, verdict = entry.history.versions, entry.verdict
    return {
        "ref": visible(entry.history.ref),
        "label": visible(entry.label),
        "short": visible(entry.short),
        "sizes": [versions[0].counts["instructions"], versions[-1].counts["instructions"]],
        "changed": entry.changed,
        "left": len(entry.left),
        "remarks": len(entry.remarks),
        "status": "" if verdict is None else UNCHANGED if verdict.is_unchanged else verdict.status,
    }


def _details(entry: Entry, result: Result) -> str:
    details = entry.history.as_json(result.traces or {})
    details["notes"] = [
        {
            "left": is_left,
            "pass": visible(remark.pass_name),
            "reason": visible(remark.reason),
            "instruction": visible(remark.instruction),
            "id": entry.id_of(remark),
        }
        for is_left, remarks in ((True, entry.left), (False, entry.remarks))
        for remark in remarks
    ]
    if verdict := entry.verdict:
        example = str(verdict.counterexample or "").split("\n")
        details["verdict"] = {"reason": visible(verdict.reason), "example": "\n".join(map(visible, example))}
    return json.dumps(details, separators=(",", ":"))


def _by_reason(remarks: list[Remark]) -> list[tuple[str, int, list[list[Remark]]]]:
    """Each reason, the most frequent first, with its count and its remarks function by function."""
    groups: dict[str, dict[str, list[Remark]]] = {}
    for remark in remarks:
        _, is_struct, why = remark.reason.rpartition(_STAYS_WHOLE)
        reason = f"a struct{_STAYS_WHOLE}{why}" if is_struct else why
        groups.setdefault(reason, {}).setdefault(remark.function, []).append(remark)
    rows = [(reason, sum(map(len, group.values())), list(group.values())) for reason, group in groups.items()]
    return sorted(rows, key=lambda row: -row[1])


def _bundles(functions: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Runs of functions, each as its length and its packed JSON. Neighbours compress well together."""
    run: list[str] = []
    size = 0
    for function in functions:
        run.append(function)
        size += len(function)
        if size >= _BUNDLE:
            yield len(run), _packed(f"[{','.join(run)}]")
            run, size = [], 0
    if run:
        yield len(run), _packed(f"[{','.join(run)}]")


def _packed(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode())).decode()


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
