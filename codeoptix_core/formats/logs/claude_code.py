"""Claude Code's session files, and what it prints with `--output-format stream-json`."""

from codeoptix_core.formats.logs.messages import read_message
from codeoptix_core.formats.logs.model import Kind
from codeoptix_core.formats.logs.recorder import Event, Recorder

NAME = "claude-code"
_BOOKKEEPING = (
    *("system", "result", "summary", "progress", "attachment", "stream_event", "tool_progress"),
    *("file-history-snapshot", "queue-operation", "rate_limit_event", "custom-title", "ai-title"),
    *("tag", "agent-name", "agent-color", "agent-setting", "last-prompt", "permission-mode"),
    *("pr-link", "mode", "worktree-state", "tool_use_summary"),
)


def fits(event: Event) -> bool:
    return event.get("type") in ("user", "assistant") and isinstance(event.get("message"), dict)


def read(event: Event, recorder: Recorder) -> None:
    recorder.work_in(event.get("cwd"))
    if fits(event):
        if not recorder.is_repeat(event.get("uuid")):
            read_message({"role": event["type"]} | event["message"], recorder, _speaker(event))
    elif event.get("type") not in _BOOKKEEPING:
        recorder.unknown(event.get("type"))


def _speaker(event: Event) -> Kind | None:
    """A subagent takes its orders from the agent, and reports to it, and not to the user."""
    is_inner = event.get("isSidechain") or event.get("parent_tool_use_id")
    if event["type"] == "assistant":
        return Kind.THOUGHT if is_inner else None
    return Kind.SYSTEM if is_inner or event.get("isMeta") or event.get("isCompactSummary") else None
