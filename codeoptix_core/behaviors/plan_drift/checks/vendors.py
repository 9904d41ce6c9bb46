"""Contracts that describe another party's service, which the submission at most calls."""

import re
from collections import defaultdict
from collections.abc import Iterable

from codeoptix_core.behaviors.plan_drift.checks.operations import Operations
from codeoptix_core.behaviors.plan_drift.code.codebase import Codebase
from codeoptix_core.behaviors.plan_drift.reading.item import Item
from codeoptix_core.formats.openapi import Operation

_OWN_HOST = re.compile(
    r"(?i)^([^.]*|[\d.]+)(:\d+)?$|\{|\b(example|localhost|local|internal|test)\b|your|\bmy"
)
_AMONG_PLANS = re.compile(r"(^|/)(specs/[^/]+|\.kiro|openspec)/")
_AMONG_CLIENTS = re.compile(r"(?i)(^|/)(vendors?|third[_-]?party|external|clients?)/")


def vendor_contracts(items: Iterable[Item], code: Codebase, routes: Operations) -> list[str]:
    """Return their paths. A contract that the reviewer gave as the plan is never one."""
    if code.program.submission.plans:
        return []
    contracts = defaultdict(list)
    for item in items:
        if item.operation and item.path in code.program.files:
            contracts[item.path].append(item.operation)
    return [path for path, each in contracts.items() if _is_foreign(path, each, code, routes)]


def _is_foreign(path: str, operations: list[Operation], code: Codebase, routes: Operations) -> bool:
    hosts = {host for operation in operations for host in operation.hosts}
    is_remote = bool(hosts) and not any(map(_OWN_HOST.search, hosts))
    is_set_apart = bool(_AMONG_CLIENTS.search(path))
    if not (is_remote or is_set_apart):
        return False
    served = sum(map(routes.serves, operations))
    pattern = f"//({'|'.join(map(re.escape, sorted(hosts)))})"
    if is_remote and any(code.texts_like(pattern, code.product)):
        return 2 * served < len(operations)  # The code calls that host.
    return not served and not _AMONG_PLANS.search(path)
