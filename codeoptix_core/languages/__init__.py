"""Source text in each language, lowered to one shared tree."""

from codeoptix_core.languages.tree import Module
from codeoptix_core.model.source import language_of


def lower(path: str, text: str) -> Module:
    """Lower a file in an analysed language. Broken syntax yields whatever can be recovered."""
    # Each grammar loads only when a file needs it.
    if language_of(path) == "python":
        from codeoptix_core.languages.python import lower_python

        return lower_python(path, text)
    from codeoptix_core.languages.javascript import lower_javascript

    return lower_javascript(path, text)
