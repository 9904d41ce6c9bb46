"""A chat answer in Markdown: its fenced code as files, at the answer's own line numbers."""

import re
from collections import defaultdict

from markdown_it import MarkdownIt

from codeoptix_core.intake.entries import contained_path
from codeoptix_core.intake.loading import source_file
from codeoptix_core.intake.patches import read_patch
from codeoptix_core.model.source import Role, SourceFile, language_of, suffix_of
from codeoptix_core.model.submission import Submission

# Tags that are neither a language's name nor its suffix.
_ALIASES = {"python3": "python", "node": "javascript", "golang": "go", "csharp": "c#"}
_TAG = re.compile(r"[\w+#]*")
_WORD = re.compile(r"[\w./-]+")
_NAME_IN_COMMENT = re.compile(r"\s*(?:#|//) *(?:[Ff]ile(?:name)?: *)?(\S+) *\n")
_NAME_IN_CAPTION = re.compile(r"`[^`]+`|\*\*[^*]+\*\*|^#* ?\S+$")
_PYTHON = re.compile(r"^ *((async )?def \w+\(|class \w+.*:$|import [\w.]+$|from \S+ import )", re.M)
_JAVASCRIPT = re.compile(r"^ *((async )?function\b|(const|let|var|export) |import .* from )", re.M)
_DEFINITION = re.compile(r"^(?:async )?(?:def|class|function) (\w+)|^(describe|it|test)\(", re.M)
_PYTEST_FIXTURE = re.compile(r"^@(?:pytest\.)?fixture.*\n(?:async )?def ", re.M)
# A longer line above a block is a sentence, which may mention any file.
_LONGEST_CAPTION = 80


def read_answer(name: str, path: str, text: str) -> Submission:
    prose = text.split("\n")
    fences = [token for token in MarkdownIt().parse(text) if token.type == "fence" and token.map]
    files: defaultdict[str, list[str]] = defaultdict(list)
    for fence in fences:
        start = fence.map[0] + 1 if fence.map else 0
        caption = next(filter(None, reversed(prose[max(0, start - 3) : start - 1])), "")
        if target := _path_for(fence.info, caption, fence.content):
            block = fence.content.removesuffix("\n").split("\n")
            files[target] += [""] * (start - len(files[target])) + block
            prose[start : start + len(block)] = [""] * len(block)
    diffs = [fence.content for fence in fences if fence.info.strip() in ("diff", "patch")]
    if diffs and not any(language_of(target) != "Shell" for target in files):
        return read_patch(name, "".join(diffs))
    code = [source_file(target, "\n".join([*lines, ""])) for target, lines in files.items()]
    # The prose is kept without the code, so that a secret in either is found once.
    rest = SourceFile(path, "\n".join(prose), Role.OTHER)
    return Submission(name, (*code, rest), shares_names=True)


def suffix_for(tag: str, code: str) -> str | None:
    """Give the file suffix for a language's name or, with no name, for what the code looks like."""
    if not tag:
        return ".py" if _PYTHON.search(code) else ".js" if _JAVASCRIPT.search(code) else None
    return suffix_of(_ALIASES.get(tag.lower(), tag))


def _path_for(info: str, caption: str, code: str) -> str | None:
    """Name a block's file as its fence, first comment or caption does. None if it is no code."""
    tag = _TAG.findall(info.strip())[0]
    suffix = suffix_for(tag, code)
    comment = _NAME_IN_COMMENT.match(code)
    hints = [info, comment[1] if comment else ""]
    if suffix and len(caption) <= _LONGEST_CAPTION:
        hints += _NAME_IN_CAPTION.findall(caption)
    for word in (word.rstrip(".") for hint in hints for word in _WORD.findall(hint)):
        language = language_of(word)
        if language and (not suffix or language == language_of(f"file{suffix}")):
            return contained_path(word)[0]
    if suffix:
        return f"test_answer{suffix}" if _is_tests(code) else f"answer{suffix}"
    return None


def _is_tests(code: str) -> bool:
    names = [
        match[1] or "test" for match in _DEFINITION.finditer(_PYTEST_FIXTURE.sub("def test", code))
    ]
    return bool(names) and all("test" in name.lower() for name in names)
