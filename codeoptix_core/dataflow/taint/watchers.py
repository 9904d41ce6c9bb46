"""Which rules watch which events."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

import re2

from codeoptix_core.dataflow.taint.library_model import Sink
from codeoptix_core.dataflow.taint.patterns import Patterns

Check = Callable[..., None]  # `events.py` says what each trigger hands to it.
_REMEMBERED_LABELS = 50_000


class Trigger(Enum):
    CALL = auto()
    COMPARE = auto()
    RETURN = auto()
    SINK = auto()
    STORE = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Watch:
    trigger: Trigger
    subjects: tuple[str, ...]
    check: Check = field(compare=False)


class Watchers:
    """The watches of a set of rules, indexed so that an unwatched event costs one look-up."""

    def __init__(self, watches: Iterable[Watch]) -> None:
        self._watches = list(watches)
        self._calls = Patterns((p, w.check) for w in self._of(Trigger.CALL) for p in w.subjects)
        self._stores = self._of(Trigger.STORE)
        self._labels = re2.Set.SearchSet()
        for watch in self._stores:
            self._labels.Add(f"(?i){watch.subjects[0]}".encode())
        self._labels.Compile()
        self.of_call = self._calls.matching
        self.of_store = lru_cache(_REMEMBERED_LABELS)(self._of_store)
        self.of_text = [watch.check for watch in self._of(Trigger.TEXT)]
        self.of_compare = [watch.check for watch in self._of(Trigger.COMPARE)]
        self.of_return = [watch.check for watch in self._of(Trigger.RETURN)]

    def _of(self, trigger: Trigger) -> list[Watch]:
        return [watch for watch in self._watches if watch.trigger is trigger]

    def _of_store(self, label: str) -> list[Check]:
        matching = self._labels.Match(label.encode(errors="replace")) or ()
        return [self._stores[index].check for index in sorted(matching)]

    def of_sink(self, sink: Sink) -> list[Check]:
        return [watch.check for watch in self._of(Trigger.SINK) if sink.kind in watch.subjects]
