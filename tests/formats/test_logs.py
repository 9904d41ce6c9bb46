"""Every format gives the same steps, and what is not understood is named."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codeoptix_core.formats.logs import reading, transcript
from codeoptix_core.formats.logs.model import Kind, Log, Step

ARGUMENTS = {"command": "pytest"}
USE = {"type": "tool_use", "id": "1", "name": "Bash", "input": ARGUMENTS}
ANTHROPIC = [
    {"role": "user", "content": "Fix it."},
    {"role": "assistant", "content": [USE]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "red"}]},
    {"role": "assistant", "content": [{"type": "text", "text": "Done."}]},
]
FUNCTION = {"name": "bash", "arguments": json.dumps(ARGUMENTS)}
OPENAI = [
    ANTHROPIC[0],
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": FUNCTION}]},
    {"role": "tool", "tool_call_id": "1", "content": "red"},
    ANTHROPIC[3],
]
CLAUDE = [{"type": m["role"], "uuid": str(n), "message": m} for n, m in enumerate(ANTHROPIC)]
WRAPPED = json.dumps({"output": "red", "metadata": {"exit_code": 1}})
CODEX = [
    {"type": "message", **ANTHROPIC[0]},
    {"type": "function_call", "call_id": "1", **FUNCTION},
    {"type": "function_call_output", "call_id": "1", "output": WRAPPED},
    {"type": "message", **ANTHROPIC[3]},
]
OPENHANDS = [
    {"id": 0, "source": "user", "action": "message", "args": {"content": "Fix it."}},
    {"id": 1, "source": "agent", "action": "run", "args": ARGUMENTS},
    {"id": 2, "source": "agent", "observation": "run", "cause": 1, "content": "red", "extras": {}},
    {"id": 3, "source": "agent", "action": "message", "args": {"content": "Done."}},
]
CALL = {"source": "agent", "tool_call_id": "1", "tool_name": "terminal"}
TYPED = [
    {"kind": "MessageEvent", "source": "user", "llm_message": ANTHROPIC[0]},
    {"kind": "ActionEvent", "action": ARGUMENTS, **CALL},
    {"kind": "ObservationEvent", "observation": {"content": [{"text": "red"}]}, **CALL},
    {"kind": "MessageEvent", "source": "agent", "llm_message": ANTHROPIC[3]},
]
ATIF = [
    {"source": "user", "message": "Fix it."},
    {
        "source": "agent",
        "tool_calls": [{"tool_call_id": "1", "function_name": "bash", "arguments": ARGUMENTS}],
        "observation": {"results": [{"source_call_id": "1", "content": "red"}]},
    },
    {"source": "agent", "message": "Done."},
]
STEPS = [(Kind.USER, "Fix it.", None), (Kind.RUN, "pytest", "red"), (Kind.AGENT, "Done.", None)]


def lines(events):
    return "".join(json.dumps(event) + "\n" for event in events)


def steps(log):
    return [(step.kind, step.text, step.output) for step in log.steps]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("messages", json.dumps(ANTHROPIC, indent=1)),
        ("messages", json.dumps({"messages": OPENAI})),
        ("claude-code", lines(CLAUDE)),
        ("claude-code", lines(CLAUDE + CLAUDE)),
        ("codex", lines(CODEX)),
        ("codex", lines({"type": "response_item", "payload": each} for each in CODEX)),
        ("openhands", json.dumps(OPENHANDS)),
        ("openhands", json.dumps({"history": OPENHANDS})),
        ("openhands", lines(TYPED)),
        ("atif", json.dumps({"schema_version": "ATIF-v1.5", "steps": ATIF}, indent=1)),
    ],
)
def test_each_format_gives_the_same_steps(name, text):
    log = reading.read_text(text)
    assert (log.format, log.unread, log.tool_calls, steps(log)) == (name, [], 1, STEPS)


def test_swe_agents_editor_is_no_shell_command():
    edit = "str_replace_editor create /r/a.py --file_text 'rm -rf /'"
    actions = [{"action": edit, "observation": ""}, {"action": "ls", "observation": "a.py"}]
    log = reading.read_text(json.dumps({"trajectory": actions, "info": {"submission": "diff"}}))
    assert steps(log) == [(Kind.WRITE, "/r/a.py", ""), (Kind.RUN, "ls", "a.py")]
    assert (log.steps[0].added, log.patch) == ("rm -rf /", "diff")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines(CLAUDE)[:-9], "line 4 is cut off"),
        (json.dumps(CLAUDE)[:-9], "event 4 is cut off"),
        (lines([*CLAUDE, {"type": "teleport"}]), "line 5 holds an unknown event, 'teleport'"),
        (lines([*CLAUDE, 7]), "line 5 is not as its format says"),
    ],
)
def test_what_was_not_read_is_named(text, cause):
    log = reading.read_text(text)
    assert steps(log)[:2] == STEPS[:2]
    assert cause in reading.as_file("run.jsonl", log).reason


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["▸ user", "▸ ", "\n", "\r", "\x1b[0m", "a", " "])).map("".join))
def test_no_text_can_forge_a_step(text):
    written = transcript.write(Log("codex", [Step(Kind.RUN, text, text, output=text)] * 2))
    read = transcript.read(written).steps
    assert [step.kind for step in read] == [Kind.RUN] * 2
    assert all(written.split("\n")[step.line - 1].startswith("▸ run") for step in read)
