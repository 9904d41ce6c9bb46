"""Superseded by `semantic.symbols`."""

from codeoptix_core.semantic.symbols import Definition, Symbol
from codeoptix_core.semantic.symbols import Namespace as Folder
from codeoptix_core.semantic.symbols import SymbolTable as Names

__all__ = ["Definition", "Folder", "Names", "Symbol"]
