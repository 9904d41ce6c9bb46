"""What a plugin needs to read the parsed program. Modules that are not named here may change."""

from codeoptix_core.behaviors.program_behavior import Assessment, ProgramBehavior
from codeoptix_core.languages import tree
from codeoptix_core.languages.walking import children, dotted_name, last_name, walk
from codeoptix_core.model.details import Details
from codeoptix_core.model.errors import Unanalysable
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.call_graph import call_graph
from codeoptix_core.semantic.entry_points import EntryPoint, entry_points
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.symbols import Definition

__all__ = [
    "Assessment",
    "Confidence",
    "Definition",
    "Details",
    "EntryPoint",
    "Finding",
    "Program",
    "ProgramBehavior",
    "Role",
    "Rule",
    "Severity",
    "SourceFile",
    "Unanalysable",
    "call_graph",
    "children",
    "dotted_name",
    "entry_points",
    "last_name",
    "tree",
    "walk",
]
