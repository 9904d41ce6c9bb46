import pytest

from codeoptix_core.languages import lower, lower_page
from codeoptix_core.model.account import account_for
from codeoptix_core.model.source import SourceFile
from tests.insecure_code.scanning import counted
from tests.languages.test_damage import lines_of_calls
from tests.semantic.test_symbols import meaning, program_of


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("A.astro", "---\nrun(1)\n---\n<p>é run(2)</p>\n<script>run(3)</script>", {2, 5}),
        ("A.astro", '<script src="a.js" />\n<p>run(1)</p>\n<script>run(2)</script>', {3}),
        ("A.vue", '<p/>\n<script setup generic="T extends A<B>">\nrun(1)\n</script>', {3}),
        ("A.vue", '<script lang="tsx">\nrun(<p>a</p>)\n</script>', {2}),
        ("A.svelte", "<script module>a // b</script><script>run(1)</script>", {1}),
        ("A.svelte", "<!--\n<script>run(1)</script>\n-->\n<script>run(2)</script>", {4}),
        ("A.vue", '<script type="application/ld+json">{"a": 1, "b": 2}</script>', set()),
        ("tool", "#!/usr/bin/env python3\nif a:\n    run(1)", {3}),
        ("tool", "#!/usr/bin/env -S deno run\nlet a: B = run(1)", {2}),
    ],
)
def test_scripts_are_read_at_the_files_own_lines(path, text, lines):
    module = lower(path, text)
    assert (lines_of_calls(module, "run"), module.error_line) == (lines, None)


def test_a_page_with_no_script_is_no_module():
    assert lower_page("a.html", '<script src="a.js"></script>') is None


def test_imports_lead_to_components_and_out_of_scripts():
    program = program_of(
        {
            "src/lib/A.vue": "<script>export function run() {}</script>",
            "src/lib/A.ts": "export function run() {}",
            "src/b.ts": "import { run } from './lib/A.vue'; import { run as c } from '$lib/A'",
            "tool": "#!/usr/bin/python\nfrom jobs import run",
            "jobs.py": "def run(): ...",
            "jobs.pyi": "def run() -> None: ...",
            "jobs.wsgi": "def run(): ...",
        }
    )
    assert meaning(program, "src/b.ts", "run") == "src/lib/A.vue:run"
    assert meaning(program, "src/b.ts", "c") == "src/lib/A.ts:run"
    assert meaning(program, "tool", "run") == "jobs.py:run"


@pytest.mark.parametrize("path", ["a.html", "A.vue", "A.svelte", "A.astro"])
def test_a_flaw_in_a_script_is_found(path):
    assert counted({path: "<p>a</p>\n<script>\neval(location.hash)\n</script>\n"})


def test_markup_is_not_counted_as_analysed_code():
    markup = "<template>\n" + "  <p>Hello</p>\n" * 50 + "</template>\n"
    text = f"<script>\nconst a = 1\n</script>\n{markup}<script>\nconst b = 2\n</script>\n"
    assert account_for([SourceFile("a.vue", text)]).analysed_lines == 2
    assert account_for([SourceFile("a.vue", markup)]).lacks_code
