"""Django's list of middleware, which several rules read."""

import re

from codeoptix_core.dataflow.taint import containers
from codeoptix_core.dataflow.taint.values import TaintValue

MIDDLEWARE_SETTING = r"^(?-i:MIDDLEWARE(_CLASSES)?)$"


def lacks(middleware: TaintValue, protection: str) -> bool:
    """Whether a site that has sessions lists nothing that this pattern finds."""
    listed = " ".join(item.spelling for item in containers.positions(middleware) or ())
    return "SessionMiddleware" in listed and not re.search(protection, listed, re.I)
