"""Write a module for another release of LLVM.

A promise that the release cannot spell is dropped. What decides a result, the ABI, a size or an offset is
respelled or refused. `Translator` has the order of the steps.
"""

from .translator import Translator

__all__ = ["Translator"]
