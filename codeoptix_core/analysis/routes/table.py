"""Routers, what they serve and where they are mounted, which together give each full URL."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from codeoptix_core.analysis.constants import constant
from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.routes.origins import Origins, argument
from codeoptix_core.analysis.routes.route import HTTP_METHODS, UNKNOWN_PART, Route, as_template
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import last_name

APPLICATIONS = {"FastAPI", "Flask", "Quart", "Sanic", "Starlette"}
APPLICATIONS |= {"express", "fastify", "Fastify", "Koa"}
ROUTERS = {"APIRouter", "Blueprint", "Router"}
_MOST_URLS_PER_ROUTER = 8

# The node that creates it, a Django URL module, or its name when nothing shows where it is from.
Router = Hashable


class _Mount(NamedTuple):
    parent: Router
    prefix: str
    keeps_own_prefix: bool


class RouteTable:
    def __init__(self, origins: Origins) -> None:
        self.origins = origins
        self.applications: set[Router] = set()
        self.needs_mounting: set[Router] = set()
        self._routes: list[tuple[Router, Route]] = []
        self._own_prefixes: dict[Router, str] = {}
        self._mounts: dict[Router, list[_Mount]] = defaultdict(list)
        self._mounters: dict[Node, bool] = {}  # Whether each mounting call was understood.

    def router(self, module: Module, node: Node) -> Router | None:
        origin = self.origins.of(module, node)
        if not isinstance(origin, Definition):
            return origin if isinstance(origin, str) else None
        if type(call := origin.node) is tree.Call:
            prefix = argument(call, None, "prefix", "url_prefix")
            if last_name(call) in ("Namespace", "namespace"):  # Flask-RESTX's is its name.
                prefix = argument(call, 0, "path")
            self._own_prefixes[call] = self.origins.text(origin.module, prefix)
            if last_name(call) in ROUTERS:
                self.needs_mounting.add(call)
        return origin.node

    def add(self, router: Router, route: Route, methods: Iterable[str]) -> None:
        allowed = self._allowed_methods(route.handler)
        self._routes += [
            (router, replace(route, method=method.upper()))
            for method in methods
            if allowed is None or method.lower() in allowed
        ]

    def _allowed_methods(self, handler: Definition | None) -> tuple[object, ...] | None:
        """A Django class view can withhold methods that it inherits."""
        view = handler and (handler.owner or handler)
        if not view or type(view.node) is not tree.Class:
            return None
        names = self.origins.names.member(view, "http_method_names")
        listed = constant(names.node) if isinstance(names, Definition) else None
        return listed if isinstance(listed, tuple) else None

    def add_view(self, router: Router, route: Route, supplied: Iterable[str] = ()) -> None:
        """Add a class view: its own `get`, `post` and so on, and those its framework supplies."""
        for method in HTTP_METHODS:
            own = route.handler and self.origins.names.member(route.handler, method)
            if isinstance(own, Definition):
                self.add(router, replace(route, handler=own), [method])
            elif method in supplied:
                self.add(router, route, [method])

    def mount(
        self, site: Node, parent: Router, child: Router, prefix: str, keeps_own_prefix: bool = True
    ) -> None:
        self._mounters[site] = self._mounters.get(site, False) or _is_known(child)
        self._mounts[child].append(_Mount(parent, prefix, keeps_own_prefix))

    def is_mounted(self, router: Router) -> bool:
        return router in self._mounts

    def routes(self) -> list[Route]:
        found: dict[tuple[str, str, Node], Route] = {}
        for router, route in self._routes:
            for prefix, is_mounted in islice(self._prefixes(router), _MOST_URLS_PER_ROUTER):
                url = as_template(prefix, route.url)
                found[route.method, url, route.node] = replace(
                    route, url=url, is_mounted=is_mounted
                )
        return list(found.values())

    def delegated(self) -> list[str]:
        """Return the URLs under which a library serves routes that the code does not show."""
        parents = {mount.parent for mounts in self._mounts.values() for mount in mounts}
        own = parents | self.needs_mounting | {router for router, _ in self._routes}
        return [
            as_template(prefix)
            for child in self._mounts
            if child not in own and isinstance(child, str | tree.Call) and _is_known(child)
            for prefix, _ in islice(self._prefixes(child), _MOST_URLS_PER_ROUTER)
        ]

    def _prefixes(
        self, router: Router, below: frozenset[Router] = frozenset()
    ) -> Iterator[tuple[str, bool]]:
        own = self._own_prefixes.get(router, "")
        mounts = self._mounts.get(router, []) if router is not None else []
        mounts = [mount for mount in mounts if mount.parent not in below | {router}]
        for mount in mounts:
            step = f"{mount.prefix}/{own if mount.keeps_own_prefix else ''}"
            for prefix, is_mounted in self._prefixes(mount.parent, below | {router}):
                yield f"{prefix}/{step}", is_mounted
        if mounts:
            return
        if router not in self.needs_mounting or router in self.applications:
            yield own, True
        elif self.applications and all(self._mounters.values()):
            yield own, False
        else:
            yield f"{UNKNOWN_PART if self.applications else ''}/{own}", True


def _is_known(mounted: Router) -> bool:
    """Whether we can tell that it is no other router than the one that it seems to be."""
    if type(mounted) is tree.Call:
        return last_name(mounted) not in ("require", "import", "import_module", "getattr")
    return isinstance(mounted, str | Module | tree.Function)
