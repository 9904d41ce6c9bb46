"""Valid code that the grammars reject, respelt as code that they take.

Every byte keeps its offset, and names and strings are still read from the file as written.
"""

import re
from collections.abc import Callable, Iterator

from codeoptix_core.languages.damage import errors
from codeoptix_core.languages.lowering import Syntax
from codeoptix_core.model.components import blanked


def _as_name(text: bytes) -> bytes:
    return b"_" + blanked(text[1:])


def _as_word(text: bytes) -> bytes:
    return b"_" * len(text)


def _as_bars(text: bytes) -> bytes:
    return text.replace(b"&", b"|")


def _as_separator(text: bytes) -> bytes:
    return text.replace(b" ", b";", 1)


# In each pattern, the group is what is respelt.
_RULES: list[tuple[re.Pattern[bytes], Callable[[bytes], bytes]]] = [
    (re.compile(pattern, re.M), respell)
    for pattern, respell in [
        # Variance: `interface Box<in out T>`.
        (
            rb"[<,]\s*(?:/\*[^/]{0,200}/\s*)?(?:const )?((?:in out|in|out) +)"
            rb"(?=[\w$]+\s*(?:[,>=]|extends\b))",
            blanked,
        ),
        (rb"^[ \t]*((?:in out|in|out) +)(?=[A-Z_][\w$]*\s*(?:[,>=]|extends\b))", blanked),
        (rb"\bexport (type )(?=\*)", blanked),
        (rb"\bimport (defer |source )(?=\*|\w+ from)", blanked),
        # The signature of a nameless default export.
        (rb"^export (default function ?)\(", lambda text: b"function _".ljust(len(text))),
        # A null character in a template type.
        (rb"(\\0)(?=\$\{)", _as_word),
        # Type arguments in a class's base, which the grammar takes for a comparison.
        (rb"\bextends [\w$.]+(<(?:[^`=]|=>){1,5000}?>)\(\)\(", blanked),
        (rb"\b(?:let|const|var) (as|satisfies)(?= *[=:;])", _as_word),
        # Import attributes.
        (rb"""\bfrom\s*["'][^"'\n]*["'] *((?:with|assert) *\{[^{}]*\})""", blanked),
        # A type from another module: `import("./a").B<C>[]`.
        (
            rb"""(?<!await )\b(import\(\s*["'][^"'\n]*["'](?:, *\{[^()]*\})?\s*\))"""
            rb"""(?=\s*\.(?!then\b|catch\b)|\s*[>\[])""",
            _as_name,
        ),
        # A generic call signature on the line after a member that has no semicolon.
        (
            rb"(?<!=)[\w>\])}\"'](?:\n[ \t]*(?:/\*(?:[^*]|\*(?!/)){0,9000}+\*/|//.*)?){0,20}"
            rb"\n( +)(?=<\s*(?:const )?[\w$]+(?:,|>\(| extends | = |\s*\n))",
            _as_separator,
        ),
        (
            rb"\b(accessor|abstract|override|declare) "
            rb"(?=(?:accessor|override|readonly|abstract|static) )",
            blanked,
        ),
        (rb"\b(accessor )(?=#?[\w$]+ *[=:;?!\n])", blanked),
        (
            rb"(?<![\w.$])(abstract|accessor|declare|using|unique|readonly|override)(?=\??:)",
            _as_word,
        ),
        (rb"\bfor *(?:await *)?\((await )using ", blanked),
        (rb"\bfor *(?:await *)?\( *(?:await )?(using) (?=\w+ of\b)", lambda _: b"const"),
        # A tag with type arguments: sql<Row>`...`.
        (rb"(?<=[\w)])(<[\w$\[\]{}:;,.|?<>\s]{1,1000}>)`", blanked),
        # An ampersand in an element's text or attribute.
        (rb"(?<!&)(&)(?![&=]|[a-zA-Z]+;|#\d+;)", _as_bars),
        (rb">[^<>{}()=;]{0,200}?(&&)[^<>{}]{0,200}</", _as_bars),
    ]
]


def respellings(source: bytes, root: Syntax) -> Iterator[bytes]:
    """Offer each rule's respelling: on the lines with errors, and failing that everywhere."""
    near = bytearray(len(source) + 1)
    done = 0
    for error in errors(root):
        if error.end_byte >= done:
            start = source.rfind(b"\n", 0, error.start_byte) + 1
            done = source.find(b"\n", error.end_byte) + 1 or len(source)
            near[start:done] = b"\1" * (done - start)
    rules = [(list(pattern.finditer(source)), respell) for pattern, respell in _RULES]
    for is_local in (True, False):
        for chosen in (rules, *([rule] for rule in rules if rule[0])):
            respelt = bytearray(source)
            for matches, respell in chosen:
                for found in matches:
                    if not is_local or near[found.start(1)]:
                        respelt[found.start(1) : found.end(1)] = respell(found[1])
            yield bytes(respelt)
