"""OpenAPI 3 and Swagger 2 contracts, read into their operations."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from codeoptix_core.model.errors import InputError

_METHODS = {"get", "put", "post", "delete", "options", "head", "patch", "trace"}
_SERVER = re.compile(r"(?:[^/]*//(?P<host>[^/]*))?(?P<base>.*)", re.DOTALL)
_VARIABLE = re.compile(r"\{(\w+)\}")
_LONGEST_REFERENCE_CHAIN = 20

Data = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Operation:
    """An HTTP operation."""

    method: str | None  # None if it is not known.
    path: str
    bases: tuple[str, ...] = ()  # What its servers put before the path.
    statuses: tuple[int, ...] = ()
    parameters: tuple[str, ...] = ()  # Of the query.
    required_fields: tuple[str, ...] = ()  # Of the request's body.
    handler: str = ""  # Its `operationId`, by which some frameworks find the function.
    hosts: tuple[str, ...] = ()  # Of its servers. A relative server has an empty one.

    def __str__(self) -> str:
        return f"{self.method or ''} {self.path}".lstrip()


def is_contract(data: Any) -> bool:
    return isinstance(data, Mapping) and bool(data.keys() & {"openapi", "swagger", "paths"})


def read_operations(
    path: str, data: Data, line_of: Callable[..., int]
) -> Iterator[tuple[int, Operation]]:
    """Yield each operation with its line. `line_of` gives the line of a path of keys."""

    def mapping_at(value: Any, *keys: str) -> Data:
        if value is not None and not isinstance(value, Mapping):
            raise InputError(f"{path}, line {line_of(*keys)}: `{keys[-1]}` must be a mapping.")
        return contract.resolve(value)

    contract = _Contract(data)
    for url, value in mapping_at(data.get("paths"), "paths").items():
        if str(url).startswith("x-"):
            continue
        shared = mapping_at(value, "paths", url)
        methods = [key for key in shared if str(key).lower() in _METHODS]
        if not methods and value and "$ref" in value:  # They are in another file.
            yield line_of("paths", url), contract.operation(None, str(url), shared, {})
        for method in methods:
            body = mapping_at(shared[method], "paths", url, method)
            operation = contract.operation(method.upper(), str(url), shared, body)
            yield line_of("paths", url, method), operation


class _Contract:
    """Reads an operation's details leniently: one that is malformed is one less to check."""

    def __init__(self, root: Data) -> None:
        self._root = root

    def operation(self, method: str | None, url: str, shared: Data, body: Data) -> Operation:
        parameters = [*self._each(shared, "parameters"), *self._each(body, "parameters")]
        named = [each for each in parameters if isinstance(each.get("name"), str)]
        content = self._at(body, "requestBody", "content")
        schemas = [self._at(content, media_type, "schema") for media_type in content]
        schemas += [self._at(p, "schema") for p in parameters if p.get("in") == "body"]
        fields = [name for schema in schemas for name in self._required(schema, set())]
        fields += [p["name"] for p in named if p.get("in") == "formData" and p.get("required")]
        servers = [found for each in self._servers(shared, body) if (found := _SERVER.match(each))]
        codes = map(str, self._at(body, "responses"))
        return Operation(
            method,
            url,
            bases=tuple(server["base"] for server in servers),
            statuses=tuple(int(code) for code in codes if re.fullmatch("[1-5][0-9][0-9]", code)),
            parameters=tuple(p["name"] for p in named if p.get("in") == "query"),
            required_fields=tuple(dict.fromkeys(fields)),
            handler=str(body.get("operationId") or ""),
            hosts=tuple(server["host"] or "" for server in servers),
        )

    def resolve(self, value: Any) -> Data:
        """Follow `$ref` within the file, and keep what stands beside it."""
        found: dict[str, Any] = {}
        for _ in range(_LONGEST_REFERENCE_CHAIN):
            if not isinstance(value, Mapping):
                break
            if "$ref" not in value:
                return {**value, **found} if found else value
            found = {key: each for key, each in value.items() if key != "$ref"} | found
            file, *keys = unquote(str(value["$ref"])).split("/")
            value = self._root if file == "#" else None
            for key in keys:
                key = key.replace("~1", "/").replace("~0", "~")
                value = value.get(key) if isinstance(value, Mapping) else None
        return found

    def _servers(self, shared: Data, body: Data) -> list[str]:
        """An operation's servers override its path's, and those the contract's."""
        for level in (body, shared, self._root):
            if servers := [s for s in self._each(level, "servers") if type(s.get("url")) is str]:
                return list(map(self._url_of, servers))
        host, base = self._root.get("host") or "", self._root.get("basePath") or ""
        return [f"//{host}/{str(base).lstrip('/')}"] if host or base else []

    def _url_of(self, server: Data) -> str:
        def default(variable: re.Match[str]) -> str:
            return str(self._at(server, "variables", variable[1]).get("default", variable[0]))

        return _VARIABLE.sub(default, server["url"])

    def _at(self, data: Data, *keys: str) -> Data:
        for key in keys:
            data = self.resolve(data.get(key))
        return data

    def _each(self, data: Data, key: str) -> list[Data]:
        return [self.resolve(value) for value in _as_list(data.get(key))]

    def _required(self, schema: Data, seen: set[int]) -> Iterator[str]:
        """Yield the required fields, with those of an envelope such as `{"user": {...}}`."""
        for part in self._unseen(schema, "allOf", seen):
            yield from self._required(self.resolve(part), seen)
        for name in self._unseen(schema, "required", seen):
            field = self._at(schema, "properties", name) if isinstance(name, str) else None
            if field is not None and not field.get("readOnly"):
                yield name
                yield from self._required(field, seen)

    def _unseen(self, schema: Data, key: str, seen: set[int]) -> list[Any]:
        """Return a list only once, since schemas may refer to each other."""
        values = _as_list(schema.get(key))
        if not values or id(values) in seen:
            return []
        seen.add(id(values))
        return values


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
