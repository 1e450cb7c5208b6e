"""Write the tables of what each LLVM release knows, in `src/lanewise/translation/tables`.

    python tools/tabulate_releases.py 7=PREFIX 8=PREFIX ... 22=PREFIX

A prefix holds `bin/llvm-tblgen`, `bin/llc` and `include/llvm/IR/Intrinsics.td`.
The readers of the tables state the formats.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

TABLES = Path(__file__).parent.parent / "src" / "lanewise" / "translation" / "tables"
CREDIT = "# Facts about LLVM's releases, written by tools/tabulate_releases.py.\n"
ARCHITECTURES = "x86_64 aarch64 arm riscv64 wasm32 nvptx64 amdgcn ppc64 s390x mips bpfel loongarch64".split()
FAMILIES = (
    "aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86 xcore".split()
)
OVERLOADED = {"Any": "?", "iAny": "?", "fAny": "?", "vAny": "?"}
SPELLED = {"isVoid": "...", "MetadataVT": "Metadata"}
# The target-independent intrinsics of the release that has no package yet.
UNRELEASED = (
    "cond.loop convert.from.arbitrary.fp convert.to.arbitrary.fp coro.dead looptrap masked.sdiv masked.srem "
    "masked.udiv masked.urem pdep pext structured.alloca structured.gep write_volatile_register"
)

Records = dict[str, Any]


def spell_type(records: Records, reference: Records) -> str:
    record = records[reference["def"]]
    classes, machine_type = record["!superclasses"], record.get("VT", reference)["def"]
    pointee = spell_pointee(records, record["ElTy"]) if "ElTy" in record else ""
    if "LLVMAnyPointerType" in classes:
        return f"?*{pointee}"
    if "LLVMQualPointerType" in classes:
        return f"*{pointee}"
    if "LLVMVectorOfAnyPointersToElt" in classes or "LLVMAnyPointerToElt" in classes:
        return f"?*e{record['Number']}"
    if "LLVMPointerToElt" in classes:
        return f"*e{record['Number']}"
    if "LLVMMatchType" in classes:
        return f"={record['Number']}" if classes[-1] == "LLVMMatchType" else "_"
    if machine_type in ("externref", "funcref", "exnref", "aarch64svcount"):
        return "_"
    return OVERLOADED.get(machine_type) or SPELLED.get(machine_type) or str(machine_type)


def spell_pointee(records: Records, reference: Records) -> str:
    spelled = spell_type(records, reference)
    return {"i8": "", "OtherVT": "{}"}.get(spelled, spelled)


def signatures_in(prefix: Path) -> dict[str, str]:
    include = prefix / "include"
    command = [prefix / "bin/llvm-tblgen", "-dump-json", "-I", include, include / "llvm/IR/Intrinsics.td"]
    records = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    found = {}
    for key in records["!instanceof"]["Intrinsic"]:
        record = records[key]
        name = record["LLVMName"].removeprefix("llvm.") or key.removeprefix("int_").replace("_", ".")
        parts = [[spell_type(records, each) for each in record[side]] for side in ("RetTypes", "ParamTypes")]
        found[name] = "<".join(",".join(each) for each in parts)
    return found


def without_pointees(signature: str) -> str:
    return re.sub(r"\*[^,<]*", "*", signature)


def intrinsics_tables(prefixes: dict[int, Path]) -> dict[str, str]:
    """By family."""
    histories: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for release, prefix in sorted(prefixes.items()):
        for name, signature in signatures_in(prefix).items():
            # The type is gone, and the records have kept its name.
            signature = signature.replace("x86mmx", "v1i64") if release >= 20 else signature
            last = histories[name][-1][1] if histories[name] else None
            is_same = last is not None and signature in (last, without_pointees(last) * (release > 16))
            if not is_same:
                histories[name].append((release, signature))
    for name in UNRELEASED.split():
        histories[name] = histories[name] or [(max(prefixes) + 1, "any")]
    families: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, history in sorted(histories.items()):
        if len(history) == 1 and not {"?", "*"}.intersection(history[0][1]):
            history = [(history[0][0], "any")]
        family, _, rest = name.partition(".")
        spelled = ";".join(f"{release}:{signature}" for release, signature in history)
        families[family if family in FAMILIES else "generic"][spelled].append(
            rest if family in FAMILIES else name
        )
    return {
        family: "".join(f"{history} {' '.join(listed)} \n" for history, listed in names.items())
        for family, names in families.items()
    }


def processors_table(prefixes: dict[int, Path]) -> str:
    lines = []
    for architecture in ARCHITECTURES:
        known: dict[str, list[int]] = defaultdict(list)
        for release, prefix in sorted(prefixes.items()):
            command = [prefix / "bin/llc", f"-mtriple={architecture}", "-mattr=help"]
            said = subprocess.run(command, input="", capture_output=True, text=True).stderr
            processors, _, features = said.partition("Available features")
            for mark, text in (("", processors), ("+", features.partition("Use +feature")[0])):
                for name in re.findall(r"(?m)^  (\S+) +- ", text):
                    known[mark + name].append(release)
        names: dict[int, list[str]] = defaultdict(list)
        for name, releases in sorted(known.items()):
            names[releases[0]].append(name)
        lines += [f"{architecture} {first} {' '.join(listed)}\n" for first, listed in sorted(names.items())]
    return "".join(lines)


def main() -> None:
    prefixes = {int(each.partition("=")[0]): Path(each.partition("=")[2]) for each in sys.argv[1:]}
    for family, table in intrinsics_tables(prefixes).items():
        (TABLES / f"{family}.intrinsics").write_text(CREDIT + table)
    (TABLES / "processors.txt").write_text(CREDIT + processors_table(prefixes))


if __name__ == "__main__":
    main()
