"""Short labels for long names, which still tell the names apart."""

from collections import defaultdict
from collections.abc import Sequence

from codeoptix_core.dashboard.widgets.text import shorten

_CONTEXT = 4  # How many shared characters stay on each side of a difference.


def short_labels(names: Sequence[str], width: int) -> list[str]:
    """Cut each name to about `width`. Different names never get the same label."""
    alike = defaultdict(list)
    for name in dict.fromkeys(names):
        alike[shorten(name, width)].append(name)
    labels: dict[str, str] = {}
    for label, group in alike.items():
        labels |= _differences(group, width) if len(group) > 1 else {group[0]: label}
    if len(set(labels.values())) < len(labels):
        labels = {name: f"{at}. {label}" for at, (name, label) in enumerate(labels.items(), 1)}
    return [labels[name] for name in names]


def _shared(names: Sequence[str]) -> int:
    """How many characters they all start with."""
    differing = (at for at, own in enumerate(zip(*names, strict=False)) if len(set(own)) > 1)
    return next(differing, min(map(len, names)))


def _differences(names: Sequence[str], width: int) -> dict[str, str]:
    """Keep the two ends, and between them the part in which the names differ."""
    end = width // 4
    start = max(_shared(names) - _CONTEXT, end)
    shared_tail = max(_shared([name[::-1] for name in names]) - _CONTEXT, end)
    room = max(width - 2 * end - 2, 3)
    return {
        name: f"{name[:end]}…{shorten(name[start:-shared_tail], room)}…{name[-end:]}"
        for name in names
    }
