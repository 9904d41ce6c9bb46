"""Spells a lowered tree in one line, so that a test can state the whole of it."""

from dataclasses import MISSING, fields

from codeoptix_core.languages.tree import Attribute, Const, Name, Node


def spell(value):
    if isinstance(value, list):
        return f"[{', '.join(map(spell, value))}]"
    if type(value) is Name:
        return value.id
    if type(value) is Const:
        return repr(value.value)
    if type(value) is Attribute:
        return f"{spell(value.value)}.{value.attr}"
    if not isinstance(value, Node):
        return "-" if value in (None, "") else str(value)
    shown = []
    for field in fields(value)[2:]:
        part = getattr(value, field.name)
        if field.default is MISSING:
            shown.append(spell(part))
        elif field.repr and part != field.default:
            shown.append(f"{field.name}={spell(part)}")
    return f"{type(value).__name__}({', '.join(shown)})"
