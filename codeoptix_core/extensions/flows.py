"""Follows a custom rule's sources to its sinks, with the analysis behind insecure-code."""

import re
from collections.abc import Iterable
from functools import cached_property

from codeoptix_core.behaviors.rule_format import KINDS_OF_SOURCE, Flow
from codeoptix_core.dataflow.taint.analysis import TaintAnalysis
from codeoptix_core.dataflow.taint.events import CallEvent, on_sink
from codeoptix_core.dataflow.taint.library_model import LibraryModel, library_data
from codeoptix_core.dataflow.taint.library_terms import SinkKind
from codeoptix_core.dataflow.taint.summaries import Closure
from codeoptix_core.dataflow.taint.taints import Origin
from codeoptix_core.dataflow.taint.values import TaintValue
from codeoptix_core.dataflow.taint.watchers import Watchers
from codeoptix_core.extensions import named
from codeoptix_core.languages import LANGUAGES, Language
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.source import SourceFile
from codeoptix_core.semantic.program import Program

_KIND = Origin.CUSTOM.value
# Sources that need no name, since the analysis knows them in every library that it knows.
_KNOWN_SOURCES = dict(
    zip(KINDS_OF_SOURCE, (Origin.REQUEST, Origin.COMMAND_LINE, Origin.MODEL), strict=True)
)
_WORD = re.compile(r"[\w$*]+")


def absent_names(flow: Flow, files: Iterable[SourceFile]) -> list[str]:
    """Give the sources and sinks with a part that no code spells, which may well be misspelt."""
    texts = [f"{file.path} {file.text}" for file in files if file.is_analysed]
    words = {word for text in texts for word in re.findall(r"[\w$]+", text)}
    names = [*(name for name in flow.sources if name not in _KNOWN_SOURCES), *flow.sinks]
    return [
        name
        for name in names
        if any("*" not in part and part not in words for part in _WORD.findall(name))
    ]


class FlowFinder:
    def __init__(self, rule: Rule, flow: Flow) -> None:
        self._rule = rule
        self._flow = flow
        self._sources = [name for name in flow.sources if name not in _KNOWN_SOURCES]
        self._origins = {_KNOWN_SOURCES.get(name, Origin.CUSTOM) for name in flow.sources}

    def starting_in(self, program: Program, module: Module) -> list[Finding]:
        summaries = program.shared(self._analysis).run_file(module)
        return [hit.finding for summary in summaries for hit in summary.hits]

    def _analysis(self, program: Program) -> TaintAnalysis:
        watchers = Watchers([on_sink(SinkKind.CUSTOM)(self._check)])
        return TaintAnalysis(program, watchers, self._libraries.__getitem__, self._modelled_as)

    def _check(self, call: CallEvent, value: TaintValue) -> None:
        for taint in value.all_taints():
            if taint.origin in self._origins and _KIND not in taint.cleaned:
                call.report(self._rule, self._rule.title, taint)
                return

    @cached_property
    def _libraries(self) -> dict[Language, LibraryModel]:
        return {language: self._extended_libraries(language) for language in LANGUAGES}

    def _extended_libraries(self, language: Language) -> LibraryModel:
        data = dict(library_data(language))
        # A source is either read or called. The rule's own come first, and so win.
        sources = [f"{name}{call}" for name in self._sources for call in ("", "()")]
        data["sources"] = {_KIND: sources, **data["sources"]}
        data["sinks"] = {**data["sinks"], _KIND: dict.fromkeys(self._flow.sinks, "*")}
        data["sanitizers"] = {**data["sanitizers"], _KIND: self._flow.sanitizers}
        return LibraryModel(data)

    def _modelled_as(self, closure: Closure) -> str | None:
        """The rule may name a function of the submission itself."""
        owner = f"{closure.owner.qualified_name}." if closure.owner else ""
        names = named.submitted_names(closure.module, owner + closure.function.name)
        patterns = (*self._sources, *self._flow.sinks, *self._flow.sanitizers)
        return next((n for n in names for pattern in patterns if named.matches(n, pattern)), None)
