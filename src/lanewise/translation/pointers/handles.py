"""OpenCL's images, samplers and events. Before LLVM 16 each was a pointer to an opaque struct."""

from __future__ import annotations

from ...ir import pointer_type
from ...ir.types import TargetType, target_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Module, Type

EVENT = target_type('target("spirv.Event")', ())
# Each with its address space.
_PLAIN = {
    "Sampler": ("sampler", 2),
    "Event": ("event", 0),
    "DeviceEvent": ("clk_event", 0),
    "Queue": ("queue", 0),
    "ReserveId": ("reserve_id", 0),
}
_ACCESS = {"0": "ro", "1": "wo", "2": "rw"}
_DIMENSIONS = {"0": "1d", "1": "2d", "2": "3d", "5": "1d_buffer"}


def _spelling(type: Type) -> tuple[str, int] | None:
    if not isinstance(type, TargetType):
        return None
    name, *rest = [each.strip() for each in str(type).partition("(")[2][:-1].split(",")]
    kind = name.strip('"').removeprefix("spirv.") * name.startswith('"spirv.')
    if kind == "Pipe" and rest in (["0"], ["1"]):
        return f"pipe_{_ACCESS[rest[0]]}", 1
    if kind != "Image" or len(rest) != 8:
        return None if rest else _PLAIN.get(kind)
    sampled, dimension, depth, arrayed, multisampled, use, format, access = rest
    is_plain = (sampled, use, format) == ("void", "0", "0") and {depth, arrayed, multisampled} <= {"0", "1"}
    if not (is_plain and dimension in _DIMENSIONS and access in _ACCESS):
        return None
    marks = "_array" * int(arrayed) + "_msaa" * int(multisampled) + "_depth" * int(depth)
    return f"image{_DIMENSIONS[dimension]}{marks}_{_ACCESS[access]}", 1


def is_handle(type: Type) -> bool:
    return _spelling(type) is not None


def handle_pointer(module: Module, type: Type) -> Type:
    """The typed pointer that stands for a handle."""
    spelling = _spelling(type)
    assert spelling is not None
    name = f"opencl.{spelling[0]}_t"
    return pointer_type(spelling[1], module.types.get(f"%{name}") or module.add_opaque_struct(name))
