"""Markdown reduced to what plans are made of: bullets, lines of prose, rows and code blocks."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from codeoptix_core.behaviors.plan_drift.reading.fences import BRANCH

# Inline Markdown stays unparsed, since it would read `__init__.py` as bold.
_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n|[ \t].*\n|\n)+?---$", re.MULTILINE)
_TYPED_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪‣・–—][ \t]*|[-*]?(?=\[[ xX]\] ))", re.MULTILINE)
_CHECKBOX = re.compile(r"\[(?P<mark>[ xX✓✔~/-]?)\](?!\()\*?\s*|(?P<emoji>[✅☑☐⬜])\ufe0f?\s*")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_MARKUP = re.compile(r"(?<![/*])\*\*(?![/*])|<!--.*?-->|~~[^~]*~~|\\(?=[_*\[\]])")
_WRAPPED_LINE = re.compile(r"[a-z`(\"']")


class Form(Enum):
    HEADING = auto()
    BULLET = auto()
    PROSE = auto()
    ROW = auto()
    CODE = auto()


@dataclass(slots=True)
class Block:
    form: Form
    line: int
    text: str
    headings: tuple[str, ...]  # Those that it stands under, outermost first.
    ticked: bool | None = None
    children: list["Block"] = field(default_factory=list)

    def descendants(self) -> Iterator["Block"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def outline(text: str) -> list[Block]:
    levels: dict[str, str] = {}
    blocks = []
    for node in SyntaxTreeNode(_PARSER.parse(_tidy(text))).children:
        if node.type == "heading":
            title = _plain(node.children[0].content)
            levels = {tag: name for tag, name in levels.items() if tag < node.tag}
            levels[node.tag] = title
            blocks.append(_block(Form.HEADING, _line(node), title, tuple(levels.values())))
        else:
            blocks += _blocks(node, tuple(levels.values()))
    return blocks


def _tidy(text: str) -> str:
    """Undo what Markdown would misread, keeping every line where it is."""
    text = text.replace("\xa0", " ")
    # A plan typed in a Python string is indented as a whole, which Markdown takes for code.
    first_word = len(text) - len(text.lstrip())
    if text[:first_word].endswith((" ", "\t")):
        text = "\n" * text.count("\n", 0, first_word) + inspect.cleandoc(f"\n{text}").lstrip("\n")
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    return _TYPED_BULLET.sub(r"\1- ", text)


def _blocks(node: SyntaxTreeNode, headings: tuple[str, ...]) -> Iterator[Block]:
    if node.type in ("fence", "code_block"):
        yield Block(Form.CODE, _line(node) + (node.type == "fence"), node.content, headings)
    elif node.type == "paragraph":
        yield from _paragraph(node, headings)
    elif node.type == "tr":
        cells = [_plain(cell.children[0].content) for cell in node.children]
        box = next(filter(_CHECKBOX.fullmatch, cells), "")
        text = " | ".join(cell for cell in cells if cell and cell != box)
        yield _block(Form.ROW, _line(node), f"{box} {text}".lstrip(), headings)
    elif node.type == "list_item":
        inner = [block for child in node.children for block in _blocks(child, headings)]
        if inner and inner[0].form is Form.PROSE:
            inner[0].form, inner[0].children = Form.BULLET, inner[1:]
            del inner[1:]
        yield from inner
    elif node.type != "thead":
        for child in node.children:
            yield from _blocks(child, headings)


def _paragraph(node: SyntaxTreeNode, headings: tuple[str, ...]) -> Iterator[Block]:
    """People write one requirement a line, so only a line that reads on is joined to the last."""
    content = node.children[0].content
    if BRANCH.search(content):
        yield Block(Form.CODE, _line(node), content, headings)
        return
    sentences: list[tuple[int, list[str]]] = []
    for number, line in enumerate(map(str.strip, content.split("\n")), _line(node)):
        if sentences and _WRAPPED_LINE.match(line):
            sentences[-1][1].append(line)
        else:
            sentences.append((number, [line]))
    for number, lines in sentences:
        yield _block(Form.PROSE, number, _plain(" ".join(lines)), headings)


def _block(form: Form, line: int, text: str, headings: tuple[str, ...]) -> Block:
    box = _CHECKBOX.match(text)
    if not box:
        return Block(form, line, text, headings)
    ticked = (box["mark"] or box["emoji"] or " ") in "xX✓✔✅☑"
    return Block(form, line, text[box.end() :], headings, ticked)


def _plain(text: str) -> str:
    return _MARKUP.sub("", _LINK.sub(r"\1", text)).strip()


def _line(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1
