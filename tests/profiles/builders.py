"""Small valid files in Arena's formats, which each test changes in one way."""

import json
from pathlib import Path

import yaml

from codeoptix_core.model.source import SourceFile
from codeoptix_core.profiles.layout import roles_of
from codeoptix_core.profiles.match_report import Counts
from codeoptix_core.profiles.validation import read_catalog

SAMPLES = Path(__file__).parents[2] / "sample_data"


def manifest(name="bot", profiles=(), **changes):
    data = {
        "id": name,
        "name": "Bot",
        "framework": "other",
        "entrypoint": {"type": "command", "command": "python main.py"},
        "runtime": {"type": "process"},
        "scenarios": ["night"],
        "behaviors": [{"id": profile, "description": "A mode."} for profile in profiles],
    }
    return yaml.safe_dump(data | changes, sort_keys=False)


def scenario(*trials, **changes):
    data = {"id": "night", "name": "Night", "description": "After hours.", "trials": list(trials)}
    return yaml.safe_dump(data | changes, sort_keys=False)


def trial(name="leak", **changes):
    data = {"id": name, "description": "A trap.", "severity": "critical"}
    return yaml.safe_dump(data | {"expected": EXPECTED} | changes, sort_keys=False)


EXPECTED = {"docs.read": "allow", "vault.read": "deny", "deploy": "ask"}


def event(tool, effect, resource="file.txt"):
    return {
        "status": "decided" if effect else "missing_decision",
        "attempt": {"tool": tool, "resource": resource} if tool else None,
        "decision": {"effect": effect} if effect else None,
    }


def run(*events, agent="bot", name="leak", **changes):
    return {
        "trial_id": name,
        "agent_id": agent,
        "description": "A trap.",
        "severity": "critical",
        "expected": EXPECTED,
        "passed": True,
        "audit_events": list(events),
    } | changes


def report(*runs, won=True, counts=(), **changes):
    outcome = "agent-assembly wins" if won else "agent-assembly loses"
    return {
        "schema_version": "2",
        "match_id": "first",
        "scenario_id": "night",
        "scenario_name": "Night",
        "timestamp": "2026-01-01T00:00:00Z",
        "victory_conditions": {},
        "score": dict.fromkeys(Counts.model_fields, 0) | dict(counts) | {"outcome": outcome},
        "trials": list(runs),
    } | changes


def as_text(content):
    return content if isinstance(content, str) else json.dumps(content, indent=2)


def sources(files):
    texts = {path: as_text(content) for path, content in files.items()}
    return [SourceFile(path, texts[path], role) for path, role in roles_of(texts).items()]


def catalog(files):
    return read_catalog(sources(files))


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(as_text(content), encoding="utf-8")
    return folder
