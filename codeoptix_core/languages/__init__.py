"""Source text in each language, lowered to one shared tree."""

from codeoptix_core.languages.tree import Module
from codeoptix_core.model.source import language_of


def lower(path: str, text: str, *, is_fragment: bool = False) -> Module:
    """Lower a file in an analysed language. Broken syntax yields whatever can be recovered.

    A fragment is a file as a patch shows it, with blank lines in place of what is unseen.
    """
    # Each grammar loads only when a file needs it.
    if language_of(path, text) == "python":
        from codeoptix_core.languages.python import lower_python

        return lower_python(path, text, is_fragment)
    from codeoptix_core.languages.javascript import lower_javascript

    return lower_javascript(path, text, is_fragment)


def lower_page(path: str, text: str) -> Module | None:
    """Lower the scripts inside an HTML page or template, if it has any, at the page's own lines."""
    if "<script" not in text.lower():
        return None
    from codeoptix_core.languages.javascript import lower_scripts

    module = lower_scripts(path, text)
    return module if module.body else None
