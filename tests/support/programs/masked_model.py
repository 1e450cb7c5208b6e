"""What each masked intrinsic means, as a scalar loop that visits the enabled lanes in ascending order."""

READS = ("load", "gather", "expandload")
WRITES = ("store", "scatter", "compressstore")
COMPACT = ("expandload", "compressstore")

# How a histogram gets %new from %old and %data.
_UPDATES = {
    "add": ["%new = add {0} %old, %data"],
    "uadd.sat": [
        "%sum = add {0} %old, %data",
        "%wrapped = icmp ult {0} %sum, %old",
        "%new = select i1 %wrapped, {0} -1, {0} %sum",
    ],
    "umin": ["%keep = icmp ult {0} %old, %data", "%new = select i1 %keep, {0} %old, {0} %data"],
    "umax": ["%keep = icmp ugt {0} %old, %data", "%new = select i1 %keep, {0} %old, {0} %data"],
}


def define(module, name, operation, type, arguments):
    """Give the module a function with the signature of `llvm.name`, for its reference spelling."""
    reads = operation in READS
    align = ["%align"] * (len(arguments) - 3)
    if reads:
        names = ["%pointer", *align, "%mask", "%data"]
    else:
        names = (
            ["%data", "%pointer", *align, "%mask"] if operation in WRITES else ["%pointer", "%data", "%mask"]
        )
    parameters = ", ".join(f"{value.type} {name}" for value, name in zip(arguments, names, strict=True))
    pointer = arguments[names.index("%pointer")].type
    body = "\n  ".join([*_locate(module, operation, type, pointer), *_access(module, operation, type)])
    result = f"%result = phi {type} [ %data, %entry ], [ %merged, %next ]"
    merged = f"%merged = phi {type} [ %result, %test ], [ %filled, %enabled ]"
    module.models[f"llvm.{name}"] = f"""\
define internal {type if reads else "void"} @llvm.{name}({parameters}) {{
entry:
  %flags = zext {type.of("i1")} %mask to {type.of("i8")}
  br label %test
test:
  %lane = phi i64 [ 0, %entry ], [ %lane.next, %next ]
  %taken = phi i64 [ 0, %entry ], [ %taken.next, %next ]
  {result if reads else ""}
  %flag = extractelement {type.of("i8")} %flags, i64 %lane
  %on = icmp ne i8 %flag, 0
  br i1 %on, label %enabled, label %next
enabled:
  {body}
  br label %next
next:
  {merged if reads else ""}
  %step = zext i1 %on to i64
  %taken.next = add i64 %taken, %step
  %lane.next = add i64 %lane, 1
  %more = icmp ult i64 %lane.next, {type.count}
  br i1 %more, label %test, label %done
done:
  ret {f"{type} %merged" if reads else "void"}
}}"""


def _locate(module, operation, type, pointer):
    if pointer.count:
        return [f"%at = extractelement {pointer} %pointer, i64 %lane"]
    return [
        f"%offset = mul i64 {'%taken' if operation in COMPACT else '%lane'}, {type.bits // 8}",
        f"%base = bitcast {pointer} %pointer to {module.pointer}",
        f"%byte = getelementptr i8, {module.pointer} %base, i64 %offset",
        f"%at = bitcast {module.pointer} %byte to {module.pointer_to(type.lane)}",
    ]


def _access(module, operation, type):
    at = f"{module.pointer_to(type.lane)} %at, align 1"
    load, store = f"%old = load {type.lane}, {at}", f"store {type.lane} %new, {at}"
    if operation in READS:
        return [load, f"%filled = insertelement {type} %result, {type.lane} %old, i64 %lane"]
    if operation in WRITES:
        return [f"%new = extractelement {type} %data, i64 %lane", store]
    return [load, *(line.format(type.lane) for line in _UPDATES[operation]), store]
