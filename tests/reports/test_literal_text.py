"""Whatever a name or a message holds, each format shows it and obeys none of it."""

import csv
import io
import json
import re
from html.parser import HTMLParser

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from codeoptix_core.intake import Unread
from codeoptix_core.reports.literal import code_span, printable
from tests.reports.examples import render, saturated

PIECES = ["`", "``", "|", "\\", "*", "_", "\n", "\r", " ", "#", "=", "-", "@me", '"', "'", ",", ";"]
PIECES += ["<b>", "</td>", "[a](b)", "![a](b)", "\x1b[2J", "\x9b", "\u202e", "\ud800", "{{ 7 }}"]
awkward = st.lists(st.sampled_from(PIECES), max_size=6).map(lambda parts: "".join(parts) + "MARK")
MARKDOWN = MarkdownIt("gfm-like", {"linkify": False})


def report(name, text):
    return render(name, saturated(text), unread=[Unread(text, text)])


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen = set()
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.seen.add((tag, *dict(attrs)))


@given(awkward)
def test_a_terminal_gets_only_our_own_colours(text):
    uncoloured = re.sub(r"\x1b\[\d+m", "", report("text", text))
    assert uncoloured.replace("\n", "").isprintable()


@given(awkward)
@example("a\\|b MARK")
def test_markdown_keeps_it_in_code_spans(text):
    inline = [
        each for block in MARKDOWN.parse(report("markdown", text)) for each in block.children or ()
    ]
    assert {each.type for each in inline if "MARK" in each.content} == {"code_inline"}


@given(awkward)
def test_a_code_span_shows_its_text_unchanged(text):
    (token,) = MARKDOWN.parseInline(code_span(text))[0].children
    assert token.content == printable(text)


def test_html_gains_no_tags_or_attributes():
    text = "\"'><img src=x onerror=alert(1)></title></style><script>\ud800{{ 7 }}"
    page = report("html", text)
    assert Tags(page).seen == Tags(report("html", "plain")).seen
    assert b"&lt;img src=x" in page.encode()


@given(st.sampled_from(["=", "+", "-", "@", " =", "\t=", "\r=", "＝"]), awkward)
def test_no_cell_starts_a_formula(start, text):
    header, *rows = csv.reader(io.StringIO(report("csv", start + text)))
    assert {len(row) for row in rows} == {len(header)}
    assert not any(re.match(r"\s*[=+\-@＝]|[\t\r]", cell) for row in rows for cell in row)


@given(awkward)
def test_json_keeps_it_exactly(text):
    assert json.loads(report("json", text))["submissions"][0]["name"] == text


def test_sarif_makes_no_link_or_placeholder():
    result = json.loads(report("sarif", "[a [b]](https://x.example) {0}"))["runs"][0]["results"][0]
    assert result["message"]["text"] == r"\[a \[b\]\](https://x.example) {{0}}"
