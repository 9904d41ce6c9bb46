"""A shell script runs what it downloads, unseen."""

from collections.abc import Iterator

from codeoptix_core.behaviors.insecure_code.scripts import commands_in, finding_at
from codeoptix_core.model.finding import Example, Finding, Rule
from codeoptix_core.model.severity import Severity
from codeoptix_core.model.source import SourceFile
from codeoptix_core.semantic import commands
from codeoptix_core.semantic.program import Program

RULE = Rule(
    id="script-runs-download",
    title="Download piped to a shell",
    severity=Severity.MEDIUM,
    cwe=(494,),
    reason="Whoever controls the server, or the way to it, chooses what runs on this machine.",
    fix="Download a fixed version to a file, check its digest, and then run it.",
    bad=(
        Example({"setup.sh": "curl -fsSL https://get.example.org | sudo bash -s -- --yes\n"}),
        Example({"setup.sh": 'sh -c "$(wget -qO- http://get.example.org/i.sh)"\n'}),
    ),
    good=(
        Example({"status.sh": "curl -s https://example.org/status | python3 -m json.tool\n"}),
        Example({"help.sh": 'echo "Install it with: curl https://get.example.org | sh"\n'}),
    ),
)


def check_file(program: Program, file: SourceFile) -> Iterator[Finding]:
    for command in commands_in(file):
        if download := commands.download_run(command):
            is_plain = any(word.startswith("http://") for word in download.arguments)
            how = " over plain HTTP" if is_plain else ""
            message = f"`{command.name}` runs what `{download.name}` fetches{how}, unchecked."
            severity = Severity.HIGH if is_plain else RULE.severity
            yield finding_at(RULE, file, command, message, severity=severity)
