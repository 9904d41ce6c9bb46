"""What each effect that the library data names does to a call's arguments."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from codeoptix_core.analysis.constants import UNKNOWN
from codeoptix_core.analysis.taint import containers, guards, references, regexes, text
from codeoptix_core.analysis.taint.taints import (
    CREDENTIALS,
    EVERY_KIND,
    UNTRUSTED,
    Origin,
    Taints,
    cleaned_for,
)
from codeoptix_core.analysis.taint.targets import Instance
from codeoptix_core.analysis.taint.values import BOUND, CLEAN, KEYS, Value, join, taints_of

if TYPE_CHECKING:
    from codeoptix_core.analysis.taint.sites import CallSite

_SECRET_FILE = re.compile(
    r"\.ssh\b|\bid_(rsa|ed25519|ecdsa)\b(?!\.pub)|\.aws/|(^|/)\.env\b(?!\.(example|sample))|\.netrc"
    r"|/etc/(passwd|shadow)|\.npmrc|\.pypirc|\.git-credentials|\.kube/config|\.docker/config"
    r"|(credentials|secrets?)\.(json|ya?ml|txt|toml|env)\b"
)
_SLASH, _SPACE = Value(const="/"), Value(const=" ")
_CONNECTION_EVENT = re.compile("connect|error|close|open|end|timeout")
_MOST_DOTS = 3


def returned_name(site: CallSite) -> str:
    return f"{site.name}()" if len(site.name) < 100 else "?"


def _derived(site: CallSite, step: str) -> Taints:
    taints = taints_of([site.receiver, *site.args, *site.keywords.values()])
    return tuple([t.through(f"({step}") for t in taints if t.origin not in CREDENTIALS])


def passed_on(site: CallSite) -> Value:
    return Value(_derived(site, site.method), returned_name(site))


def _subject(site: CallSite) -> Value:
    """Return what a function or a method works on: its receiver, unless that is a library."""
    receiver = site.receiver
    is_data = receiver.taints or receiver.items is not None or receiver.spelling
    return receiver if is_data or not site.args else site.args[0]


def _same(site: CallSite) -> Value:
    value = _subject(site)
    if value.shape == "list":
        return containers.bag_of(containers.contents(value))
    return Value(
        value.taints,
        value.name,
        UNKNOWN,
        value.spelling or None,
        value.target,
        value.items,
        value.shape,
    )


def _part(site: CallSite) -> Value:
    """A slice or a split: where the cut falls adds nothing to what is cut."""
    whole = site.receiver
    if whole.shape == "list":
        return containers.bag_of(containers.contents(whole))
    if not (whole.taints or whole.spelling) and whole.name[:1] not in "?":
        return passed_on(site)  # A library's function of that name, such as `shlex.split`.
    taints = (t.through(f"({site.method}") for t in whole.taints if t.origin not in CREDENTIALS)
    is_cut_into_words = site.method == "split" and (site.argument(0) or _SPACE).const == " "
    piece = Value(tuple(taints), text=whole.text if is_cut_into_words else None)
    is_cut_at_a_dot = site.method.endswith("split") and site.args and site.args[0].const == "."
    if is_cut_at_a_dot and piece.taints:
        return _with_extension(piece)
    return references.drawn_by(site.argument(0) or CLEAN, piece)


def _with_extension(name: Value) -> Value:
    """Return a name's pieces. With no dots in them, the later ones cannot leave a folder."""
    extension = Value(cleaned_for(name.taints, guards.PATH))
    return containers.list_of([name, *[extension] * _MOST_DOTS])


def _inside(site: CallSite) -> Value:
    """`relative_to` raises unless the path is inside the folder."""
    site.frame.learn(guards.of_containment(site.receiver))
    return passed_on(site)


def _required(site: CallSite) -> Value:
    package = (site.argument(0) or CLEAN).const
    if type(package) is not str or package.startswith("."):
        return fetched(site)
    return references.of_library(site.frame, package.removeprefix("node:"), site.node)


def _bound(site: CallSite) -> Value:
    """`partial`: the same function, with keywords for later as its items."""
    function = site.argument(0) or CLEAN
    if function.target or len(site.args) > 1:
        return passed_on(site)
    return Value((), function.name, items={**site.keywords}, shape=BOUND)


def _locals(site: CallSite) -> Value:
    return passed_on(site) if site.args else Value(items={**site.frame.variables}, shape="dict")


def _filled(site: CallSite) -> Value:
    return text.concatenate([site.receiver, Value(taints_of(site.arguments()))])


def _listener(site: CallSite) -> Value:
    """Return what the listener is handed: any window or peer can send a message."""
    checks_sender = ".origin" in site.frame.module.text(site.node)
    event = (site.argument(0) or CLEAN).spelling
    is_from_a_peer = site.method == "on" and not _CONNECTION_EVENT.search(event)
    if is_from_a_peer or (event == "message" and not checks_sender):
        return Value((site.frame.taint(Origin.REQUEST, "message", site.node),))
    return CLEAN


def _buffer(site: CallSite) -> Value:
    return Value(taints_of(site.args), returned_name(site))


def _serialised(site: CallSite) -> Value:
    return Value(taints_of(site.args[:1] or [site.receiver]), returned_name(site))


def _decoded(site: CallSite) -> Value:
    """Decoding brings back whatever was escaped."""
    return Value(
        tuple(taint._replace(cleaned=frozenset()) for taint in _derived(site, site.method))
    )


def _harmless(site: CallSite) -> Value:
    kept = cleaned_for(_derived(site, site.method), EVERY_KIND)
    return Value(tuple(t for t in kept if t.origin is Origin.WEAK_RANDOM), returned_name(site))


def _parsed_strictly(site: CallSite) -> Value:
    """It raises on anything else, so the text that it was given is harmless from here on."""
    if site.args and any(taint.origin in UNTRUSTED for taint in site.args[0].taints):
        site.frame.learn(guards.allowed(site.args[0]))
    return _harmless(site)


def fetched(site: CallSite) -> Value:
    """What is looked up with some input is not that input."""
    taint = site.frame.taint(Origin.UNKNOWN, f"{site.written}()", site.node)
    return Value((taint.through(site.node.start),), returned_name(site))


def _file_contents(site: CallSite) -> Value:
    if name := _SECRET_FILE.search(_subject(site).spelling):
        taint = site.frame.taint(Origin.SECRET_FILE, name[0].strip("/"), site.node)
        return Value((taint,), returned_name(site))
    return fetched(site)


def _path(site: CallSite) -> Value:
    parts = [site.receiver, *site.args] if site.method == "joinpath" else site.args
    path = text.joined(_SLASH, containers.list_of(parts))
    return Value(path.taints, returned_name(site), text=path.spelling or None)


def _normalised(site: CallSite) -> Value:
    path = _path(site) if len(site.args) > 1 else _subject(site)
    taints = tuple(taint.through(f"({guards.NORMALISED}") for taint in path.taints)
    return Value(taints, returned_name(site), text=path.spelling or None)


def _formatted(site: CallSite) -> Value:
    is_a_mapping = site.method == "format_map" and site.args
    keywords = containers.by_name(site.args[0]) if is_a_mapping else site.keywords
    return text.brace_format(site.receiver, site.args, keywords)


def _percent_formatted(site: CallSite) -> Value:
    return text.percent_format(site.argument(0) or CLEAN, containers.list_of(site.args[1:]))


def _joined(site: CallSite) -> Value:
    if site.frame.is_python:
        return text.joined(site.receiver, site.argument(0) or CLEAN)
    return text.joined(site.argument(0) or Value(const=","), site.receiver)


def _concatenated(site: CallSite) -> Value:
    if site.receiver.shape and site.args:
        return containers.combined(site.receiver, site.args[0])
    return text.concatenate([site.receiver, *site.args])


def replaces_first_only(site: CallSite) -> bool:
    if site.frame.is_python or site.method != "replace":
        return False
    sought = site.args[0]
    is_global = "g" in (sought.items or {}).get("flags", CLEAN).spelling
    return type(sought.const) is str or (sought.name == "RegExp()" and not is_global)


def _replaced(site: CallSite) -> Value:
    """Removing or escaping a character cleans the text for the sinks that need it."""
    if len(site.args) < 2:
        return passed_on(site)
    (sought, new), subject = site.args[:2], site.receiver
    is_regex = site.method != "replace" or sought.name == "RegExp()"
    if site.name in ("re.sub", "re.subn") and len(site.args) > 2:
        subject = site.args[2]
    elif site.method in ("sub", "subn"):
        sought, new, subject = site.receiver, sought, new
    elif site.method == "replaceAll":
        is_regex = sought.name == "RegExp()"
    taints = tuple(t.through("(replace") for t in subject.taints if t.origin not in CREDENTIALS)
    pattern = "" if replaces_first_only(site) else sought.spelling
    if is_regex and pattern.startswith(("[^", r"\W", r"\D")):
        taints = cleaned_for(taints, EVERY_KIND)
    if not site.frame.is_python and pattern in ("..", r"\.\."):
        taints = cleaned_for(taints, guards.PATH)  # Node's `join` has no absolute parts.
    elif sought.spelling.startswith(r"^(\.\.") and guards.is_normalised(subject):
        taints = cleaned_for(taints, guards.PATH)
    for character, kinds in guards.KINDS_NEEDING.items():
        if pattern and (
            regexes.can_match(pattern, character) if is_regex else pattern == character
        ):
            taints = cleaned_for(taints, kinds)
    return Value(taints + new.taints, text=subject.spelling or None)


def _regex(site: CallSite) -> Value:
    pattern = site.argument(0, "pattern") or CLEAN
    flags: dict[object, Value] | None = {"flags": site.args[1]} if len(site.args) > 1 else None
    return Value((), returned_name(site), text=pattern.spelling or None, items=flags)


def _looked_up(site: CallSite) -> Value:
    whole, key = site.receiver, site.argument(0, "key") or CLEAN
    if len(site.args) == 2 and (
        option := (whole.items or {}).get(containers.section_key(site.args))
    ):
        return option
    if len(site.args) == 2 and (key.target or key.name.rpartition(".")[2].istitle()):
        return fetched(site)  # A model's class and an id.
    value = references.item(site.frame, whole, key, site.node)
    default = site.argument(1, "default")
    return join(value, default) if default else join(value, CLEAN)


def _attribute_by_name(site: CallSite) -> Value:
    if len(site.args) < 2 or type(site.args[1].const) is not str:
        return Value(taints_of(site.args[:1]))
    value = references.attribute(site.frame, site.args[0], site.args[1].const, site.node)
    return join(value, site.argument(2) or value)


def _keys(site: CallSite) -> Value:
    return containers.bag_of(containers.keys(_subject(site)))


def _values(site: CallSite) -> Value:
    return containers.bag_of(containers.contents(_subject(site)))


def _pairs(site: CallSite) -> Value:
    whole = _subject(site)
    key = CLEAN if site.name == "enumerate" else containers.keys(whole)
    return containers.bag_of(containers.list_of([key, containers.contents(whole)]))


def _dictionary(site: CallSite) -> Value:
    """`dict(...)`, or a model's fields, whose names are its class's and not the caller's."""
    if site.receiver is not CLEAN and (
        site.receiver.taints or type(site.receiver.target) is Instance
    ):
        return Value(site.receiver.taints, items={KEYS: CLEAN}, shape="dict")
    made = Value(items={**site.keywords}, shape="dict")
    return containers.combined(made, site.args[0]) if site.args else made


def _configured(site: CallSite) -> Value:
    """An object whose settings rules will want to see, as its items."""
    return Value((), returned_name(site), items={**site.keywords})


def _exit(site: CallSite) -> Value:
    site.frame.reachable = False
    return CLEAN


EFFECTS: dict[str, Callable[[CallSite], Value]] = {
    "same": _same,
    "cuts": _part,
    "buffers": _buffer,
    "splits-extension": lambda site: _with_extension(passed_on(site)),
    "requires-inside": _inside,
    "imports": _required,
    "binds": _bound,
    "gives-locals": _locals,
    "fills": _filled,
    "listens": _listener,
    "serialises": _serialised,
    "decodes": _decoded,
    "harmless": _harmless,
    "parses-strictly": _parsed_strictly,
    "fetches": fetched,
    "verifies": fetched,
    "reads-file": _file_contents,
    "makes-path": _path,
    "normalises-path": _normalised,
    "formats": _formatted,
    "formats-percent": _percent_formatted,
    "joins": _joined,
    "concatenates": _concatenated,
    "replaces": _replaced,
    "compiles-regex": _regex,
    "looks-up": _looked_up,
    "gets-attribute": _attribute_by_name,
    "keys": _keys,
    "values": _values,
    "pairs": _pairs,
    "makes-dict": _dictionary,
    "configures": _configured,
    "exits": _exit,
    "passes-on": passed_on,
}
