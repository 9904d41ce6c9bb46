from codeoptix_core.adapters import AgentOutput
from codeoptix_core.behaviors.api import Assessment, ProgramBehavior, Rule, Severity, tree, walk

EXIT = Rule("exit", "Exits", Severity.HIGH, "A library must not exit.", "Raise instead.")


class NoExitBehavior(ProgramBehavior):
    def scan(self, program, file):
        module = program.module(file.path)
        calls = (node for node in walk(module.body) if type(node) is tree.Call)
        return [
            EXIT.finding("It exits.", path=file.path, line=module.line(call))
            for call in calls
            if program.symbols.referent(module, call.func) == "sys.exit"
        ]

    def conclude(self, program, scans):
        return Assessment([finding for found in scans.values() for finding in found])


def test_a_plugin_reads_the_semantic_model_through_one_module():
    code = "from sys import exit as leave\n\ndef f(leave):\n    leave()\n\nleave()\n"
    assert NoExitBehavior({}).evaluate(AgentOutput(code)).evidence == [
        "solution.py:6 exit: It exits."
    ]
