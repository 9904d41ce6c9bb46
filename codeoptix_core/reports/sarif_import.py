"""Another tool's SARIF, read as findings that stand beside ours."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from posixpath import normpath
from typing import Any
from urllib.parse import unquote

from codeoptix_core.behaviors.normalizing import Normalizer
from codeoptix_core.formats.schema import check
from codeoptix_core.formats.yaml_document import DocumentError, read_document
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.finding import Finding, TraceStep
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.masking import HIDDEN, Mask, Secret
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.reports import sarif_log as sarif
from codeoptix_core.reports.attachment import Attachment, findings_without
from codeoptix_core.reports.sarif_report import TOOL_NAME
from codeoptix_core.reports.sarif_secrets import is_about_a_secret, secrets_of
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.secrets import find_secrets

# Some linters call every result an error, so a level alone never makes a finding high.
_SEVERITY_OF_LEVEL = {"error": Severity.MEDIUM, "warning": Severity.MEDIUM}
_SECURITY_SEVERITY_FLOORS = {Severity.CRITICAL: 9, Severity.HIGH: 7, Severity.MEDIUM: 4}
_CONFIDENCES = {"low": Confidence.LOW, "medium": Confidence.MEDIUM}
_NO_FAULT = ("pass", "notApplicable")
_OUR_ORIGINS = ("engine", "model")
_CWE = re.compile(r"cwe-(\d{1,5})", re.IGNORECASE)
_LINK = re.compile(r"(?<!\\)\[([^\[\]]*)\]\(\d+\)")
_PLACEHOLDER = re.compile(r"\{(\d{1,3})\}")
_CREDENTIAL_RULE = re.compile(
    r"secret|passw|credential|token|api.?key|hard.?coded|^B10[5-7] ", re.IGNORECASE
)
_QUOTED = re.compile(r"""(?<!\w)(['"`]).*\1""", re.DOTALL)


def read_sarif(
    content: bytes, name: str, submission: Submission, known: Sequence[Secret] = ()
) -> Attachment:
    """Give a log's findings, masked and fingerprinted. Each one's `origin` is its tool.

    `submission` should be the original, since its own secrets tell what to mask. `known` are
    secrets that earlier reports found in it.
    """
    program = Program(submission)
    by_tool: dict[str, list[Finding]] = {}
    secrets: list[Secret] = []
    for run in _log(content, name).runs:
        reader = _RunReader(run, program.files)
        own = by_tool.setdefault(reader.tool, [])
        for result in run.results or ():
            finding = reader.finding(result)
            secrets += reader.secrets(result, finding)
            if result.kind not in _NO_FAULT and result.baseline_state != "absent":
                own.append(finding)
    raw = [finding for findings in by_tool.values() for finding in findings]
    paths = {finding.path for finding in raw if finding.path}
    if paths and paths.isdisjoint(program.files):
        message = f"{name} is about other code: {submission.name} has no {min(paths)}."
        raise _AboutOtherCode(message, secrets)
    finisher = Normalizer(program, _mask(program, raw))
    finished = (each for tool, own in by_tool.items() for each in finisher.findings(tool, own))
    shown = findings_without(finished, [*known, *secrets])
    return Attachment(shown, tuple(by_tool), tuple(secrets))


def read_enclosed(submission: Submission) -> tuple[Attachment, list[str]]:
    """Read the logs among a submission's own files. Each bad one gives a sentence instead."""
    parts, faults = [], []
    for file in submission.files:
        if file.role is Role.SARIF and file.text:
            try:
                part = read_sarif(file.text.encode(errors="replace"), file.path, submission)
            except InputError as error:
                faults.append(str(error))
                # The log's own text is still shown among the files.
                part = Attachment(secrets=tuple(getattr(error, "secrets", ())))
            # An earlier report of our own, left in the folder, would only repeat the findings.
            others = tuple(each for each in part.findings if each.origin != TOOL_NAME)
            parts.append(replace(part, findings=others))
    return Attachment.joined(parts), faults


class _AboutOtherCode(InputError):
    def __init__(self, message: str, secrets: Sequence[Secret]) -> None:
        super().__init__(message)
        self.secrets = secrets


def _log(content: bytes, name: str) -> sarif.Log:
    Limit.UPLOAD_MB.check(len(content) / MEGABYTE, name)
    text = content.decode(json.detect_encoding(content), "replace")
    if not text.lstrip().startswith(("{", "[")):
        raise InputError(f"{name} is not SARIF, which is JSON. Ask the tool for its SARIF format.")
    document = read_document(name, text, as_json=True)
    if not isinstance(document.data, dict) or "runs" not in document.data:
        raise InputError(f"{name} is not SARIF: it has no 'runs'.")
    if (version := document.data.get("version")) != "2.1.0":
        raise InputError(f"{name} has SARIF version {version}, and only 2.1.0 can be read.")
    log, problems = check(document, sarif.Log)
    if log is None:
        raise DocumentError(name, problems[0].line, problems[0].message)
    return log


def _mask(program: Program, findings: Sequence[Finding]) -> Mask:
    """Hide the submission's secrets, and any others that the tool's own words hold."""
    notes = {step.note for finding in findings for step in finding.trace}
    words = "\n".join(sorted(notes | {finding.message for finding in findings}))
    files = [*program.files.values(), SourceFile("messages.txt", words, Role.OTHER)]
    return Mask(secret for file in files for secret in find_secrets(program, file))


class _RunReader:
    def __init__(self, run: sarif.Run, files: Mapping[str, SourceFile]) -> None:
        name = run.tool.driver.name.strip() or "unnamed tool"
        self.tool = f"{name} (SARIF)" if name in _OUR_ORIGINS else name
        self._run = run
        self._files = files
        self._own_path = cache(partial(_own_path, paths=files))
        components = (*run.tool.extensions, run.tool.driver)
        self._rules = {rule.id: rule for component in components for rule in component.rules}

    def finding(self, result: sarif.Result) -> Finding:
        rule = self._rule(result)
        properties = rule.properties | result.properties
        place = (result.locations or [sarif.Location()])[0].physical_location
        path = self._path(place)
        line = (path and place.region.start_line) or None
        tags = f"{rule.properties.get('tags')} {result.properties.get('tags')}"
        precision = properties.get("issue_confidence") or properties.get("precision")
        return Finding(
            rule=rule.id or "unnamed-rule",
            severity=_severity(properties, result.level or rule.default_configuration.level),
            message=_words(result.message, rule) or rule.short_description.text or rule.id,
            confidence=_CONFIDENCES.get(str(precision).lower(), Confidence.HIGH),
            path=path,
            line=line,
            end_line=line and max(line, place.region.end_line or line),
            cwe=tuple(dict.fromkeys(map(int, _CWE.findall(tags)))),
            reason=rule.full_description.text or rule.short_description.text,
            fix=f"See {rule.help_uri}" if rule.help_uri else "",
            trace=self._trace(result, rule),
            origin=self.tool,
        )

    def secrets(self, result: sarif.Result, finding: Finding) -> list[Secret]:
        rule = self._rule(result)
        if self.tool == TOOL_NAME or not is_about_a_secret(finding, rule.name):
            return []
        region = (result.locations or [sarif.Location()])[0].physical_location.region
        file = self._files.get(finding.path or "")
        return secrets_of(finding, file, _filled(result.message, rule), region)

    def _rule(self, result: sarif.Result) -> sarif.Rule:
        if rule_id := result.rule_id or result.rule.id:
            return self._rules.get(rule_id) or sarif.Rule(id=rule_id)
        listed = self._run.tool.driver.rules
        return listed[result.rule_index] if 0 <= result.rule_index < len(listed) else sarif.Rule()

    def _path(self, place: sarif.PhysicalLocation) -> str | None:
        artifact = place.artifact_location
        if not artifact.uri and 0 <= artifact.index < len(self._run.artifacts):
            artifact = self._run.artifacts[artifact.index].location
        return self._own_path(artifact.uri) if artifact.uri else None

    def _trace(self, result: sarif.Result, rule: sarif.Rule) -> tuple[TraceStep, ...]:
        """The first flow's steps, less those in code that was not submitted."""
        threads = [thread for flow in result.code_flows for thread in flow.thread_flows]
        steps = []
        for step in threads[0].locations if threads else ():
            place = step.location.physical_location
            path, line = self._path(place), place.region.start_line
            if path and path in self._files and line:
                steps.append(TraceStep(path, line, _words(step.location.message, rule)))
        return tuple(steps)


def _own_path(uri: str, paths: Collection[str]) -> str:
    """Match a tool's path to ours. It may have run in a folder above our root, or below it."""
    path = normpath(unquote(uri).replace("\\", "/").removeprefix("file://"))
    parts = path.split("/")
    tails = ("/".join(parts[start:]) for start in range(len(parts)))
    if own := next((tail for tail in tails if tail in paths), None):
        return own
    deeper = [own for own in paths if own.endswith(f"/{path}")]
    return deeper[0] if len(deeper) == 1 else path


def _severity(properties: Mapping[str, Any], level: str) -> Severity:
    """Prefer the number that GitHub reads, or a word for it such as Bandit gives."""
    word = str(properties.get("security-severity", properties.get("issue_severity"))).lower()
    if word in list(Severity):
        return Severity(word)
    try:
        score = float(properties["security-severity"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return _SEVERITY_OF_LEVEL.get(level, Severity.LOW)
    reached = (severity for severity, floor in _SECURITY_SEVERITY_FLOORS.items() if score >= floor)
    return next(reached, Severity.LOW)


def _filled(message: sarif.Message, rule: sarif.Rule) -> str:
    text = message.text or rule.message_strings.get(message.id, message).text
    arguments = dict(enumerate(message.arguments))
    return _PLACEHOLDER.sub(lambda match: arguments.get(int(match[1]), match[0]), text)


def _words(message: sarif.Message, rule: sarif.Rule) -> str:
    text = _LINK.sub(r"\1", _filled(message, rule)).replace("\\[", "[").replace("\\]", "]")
    text = " ".join(text.split())
    # Such a rule quotes the value that it found, which we may not have taken for a secret.
    if _CREDENTIAL_RULE.search(f"{rule.id} {rule.name}"):
        return _QUOTED.sub(rf"\1{HIDDEN}\1", text)
    return text
