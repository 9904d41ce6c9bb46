"""Codex's session files, old and new, and what `codex exec --json` prints."""

import json
import re
from contextlib import suppress

from codeoptix_core.formats.logs.messages import read_message
from codeoptix_core.formats.logs.model import Kind
from codeoptix_core.formats.logs.recorder import Event, Recorder, has_failed, text_in

NAME = "codex"
_TELLING = ("session_meta", "response_item", "thread.started", "function_call", "item.completed")
# An `event_msg` repeats a `response_item` for the screen.
_BOOKKEEPING = (
    *("event_msg", "compacted", "compaction", "ghost_snapshot", "thread.started", "turn.started"),
    *("turn.completed", "turn.failed", "item.started", "item.updated", "error", "todo_list"),
)
_FROM_HARNESS = ("<user_instructions>", "<environment_context>", "# AGENTS.md instructions")
_WORKSPACE = re.compile(r"<cwd>([^<\n]+)</cwd>")


def fits(event: Event) -> bool:
    return event.get("type") in _TELLING or event.get("record_type") == "state"


def read(event: Event, recorder: Recorder) -> None:
    call_id = event.get("call_id") or event.get("id")
    match event.get("type"):
        case "response_item":
            read(event["payload"], recorder)
        case "item.completed":
            read(event["item"], recorder)
        case "session_meta" | "turn_context":
            recorder.work_in(event["payload"].get("cwd"))
        case None if "record_type" in event or {"id", "timestamp"} <= event.keys():
            pass
        case "message" | None:
            _read_message(event, recorder)
        case "agent_message":
            recorder.say(Kind.AGENT, event["text"])
        case "reasoning":
            recorder.say(Kind.THOUGHT, event.get("summary") or event.get("text"))
        case "function_call" | "custom_tool_call":
            recorder.call(call_id, event["name"], event.get("arguments", event.get("input")))
        case "local_shell_call" | "web_search_call":
            recorder.call(call_id, event["type"].removesuffix("_call"), event.get("action"))
        case "function_call_output" | "custom_tool_call_output":
            _read_output(call_id, event["output"], recorder)
        case "command_execution":
            recorder.call(call_id, "shell", event)
            failed = has_failed(event.get("exit_code"))
            recorder.result(call_id, event.get("aggregated_output"), failed)
        case "file_change":
            paths = "\n".join(change["path"] for change in event["changes"])
            recorder.call(call_id, "edit", {"path": paths})
        case "mcp_tool_call" | "web_search":
            recorder.call(call_id, event.get("tool", "web_search"), event.get("arguments", event))
            recorder.result(call_id, event.get("result"))
        case other if other not in _BOOKKEEPING:
            recorder.unknown(other)


def _read_message(message: Event, recorder: Recorder) -> None:
    text = text_in(message.get("content")).lstrip()
    is_harness = text.startswith(_FROM_HARNESS)
    if is_harness and (folder := _WORKSPACE.search(text)):
        recorder.work_in(folder[1])
    read_message(message, recorder, Kind.SYSTEM if is_harness else None)


def _read_output(call_id: object, output: object, recorder: Recorder) -> None:
    """A shell's output may be wrapped in JSON, with its exit code."""
    failed = None
    with suppress(ValueError, TypeError, KeyError):
        wrapped = json.loads(str(output))
        output, failed = wrapped["output"], has_failed(wrapped["metadata"]["exit_code"])
    recorder.result(call_id, output, failed)
