"""The Agent Trajectory Interchange Format, which Harbor writes for any agent."""

from codeoptix_core.formats.logs.model import Kind
from codeoptix_core.formats.logs.recorder import Event, Recorder

NAME = "atif"
_SOURCES = {"user": Kind.USER, "agent": Kind.AGENT, "system": Kind.SYSTEM}


def fits(event: Event) -> bool:
    return str(event.get("schema_version")).startswith("ATIF-") and "steps" in event


def read(event: Event, recorder: Recorder) -> None:
    for number, step in enumerate(event["steps"], 1):
        recorder.place = f"step {number}"
        if step.get("source") not in _SOURCES:
            recorder.unknown(step.get("source"))
            continue
        recorder.say(Kind.THOUGHT, step.get("reasoning_content"))
        recorder.say(_SOURCES[step["source"]], step.get("message"))
        call_id = None
        for call in step.get("tool_calls") or ():
            call_id = call.get("tool_call_id")
            recorder.call(call_id, call["function_name"], call.get("arguments"))
        for result in (step.get("observation") or {}).get("results") or ():
            recorder.result(result.get("source_call_id") or call_id, result.get("content"))
            if result.get("subagent_trajectory_ref"):
                recorder.log.unread.append(f"step {number} leads to a subagent's own log")
    if event.get("continued_trajectory_ref"):
        recorder.log.unread.append("it is continued in another file")
