"""Give a module its own copy of an inline function, so that its signature is no other module's business.

A `linkonce_odr` definition may be dropped once nothing in its module uses it, so no other module can count on
it. Only its address must be the same everywhere, and a function whose address is taken never changes.
"""

from __future__ import annotations

from ...ir import Function, GlobalVariable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir.globals import Global


def own_copies(functions: list[Function]) -> set[Function]:
    """Those that can become internal. A linker keeps or drops a comdat whole, so each is alone in its own."""
    inline = [each for each in functions if each.linkage == "linkonce_odr"]
    members: dict[str, int] = {}
    for symbol in inline[0].module.symbols.values() if inline else ():
        comdat = _comdat_of(symbol)
        members[comdat] = members.get(comdat, 0) + bool(comdat)
    return {each for each in inline if members[_comdat_of(each)] <= 1}


def make_internal(function: Function) -> None:
    properties = tuple([each for each in function.signature.properties if not each.startswith("comdat")])
    function.rewriter.set_signature(function.signature.changed(properties=properties))
    function.linkage = "internal"


def _comdat_of(symbol: Global) -> str:
    properties = symbol.signature.properties if isinstance(symbol, Function) else ()
    for each in symbol.definition.properties if isinstance(symbol, GlobalVariable) else properties:
        if each.startswith("comdat"):
            return f"comdat(${symbol.ref[1:]})" if each == "comdat" else "".join(each.split())
    return ""
