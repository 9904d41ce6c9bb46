"""OpenAPI 3 and Swagger 2 contracts: one item for each operation."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from codeoptix_core.behaviors.plan_drift.reading.item import Item, Operation
from codeoptix_core.model.errors import InputError

_METHODS = {"get", "put", "post", "delete", "options", "head", "patch", "trace"}
_ORIGIN = re.compile(r"^[^/]*//[^/]*")
_LONGEST_REFERENCE_CHAIN = 20

Data = Mapping[str, Any]


def is_contract(data: Any) -> bool:
    return isinstance(data, Mapping) and bool(data.keys() & {"openapi", "swagger", "paths"})


def read_contract(path: str, data: Data, line_of: Callable[..., int]) -> list[Item]:
    def mapping_at(value: Any, *keys: str) -> Data:
        if value is not None and not isinstance(value, Mapping):
            raise InputError(f"{path}, line {line_of(*keys)}: `{keys[-1]}` must be a mapping.")
        return contract.resolve(value)

    contract = _Contract(data)
    items = []
    for url, value in mapping_at(data.get("paths"), "paths").items():
        if str(url).startswith("x-"):
            continue
        shared = mapping_at(value, "paths", url)
        if not shared and value and "$ref" in value:  # Its methods are in another file.
            operation = contract.operation(None, str(url), {}, {})
            items.append(Item(path, line_of("paths", url), str(operation), operation=operation))
        for method in shared:
            if str(method).lower() in _METHODS:
                body = mapping_at(shared[method], "paths", url, method)
                operation = contract.operation(method.upper(), str(url), shared, body)
                line = line_of("paths", url, method)
                items.append(Item(path, line, str(operation), operation=operation))
    return items


class _Contract:
    """Reads an operation's details leniently: one that is malformed is one less to check."""

    def __init__(self, root: Data) -> None:
        self._root = root

    def operation(self, method: str | None, url: str, shared: Data, body: Data) -> Operation:
        parameters = [*self._each(shared, "parameters"), *self._each(body, "parameters")]
        content = self._at(body, "requestBody", "content")
        schemas = [self._at(content, media_type, "schema") for media_type in content]
        schemas += [self._at(p, "schema") for p in parameters if p.get("in") == "body"]
        fields = [name for schema in schemas for name in self._required(schema, set())]
        fields += [
            str(p.get("name"))
            for p in parameters
            if p.get("in") == "formData" and p.get("required")
        ]
        servers = [server.get("url") for server in self._each(self._root, "servers")]
        bases = [self._root.get("basePath"), *servers]
        codes = map(str, self._at(body, "responses"))
        return Operation(
            method,
            url,
            bases=tuple(_ORIGIN.sub("", base) for base in bases if isinstance(base, str)),
            statuses=tuple(int(code) for code in codes if re.fullmatch("[1-5][0-9][0-9]", code)),
            parameters=tuple(str(p.get("name")) for p in parameters if p.get("in") == "query"),
            required_fields=tuple(dict.fromkeys(fields)),
            handler=str(body.get("operationId") or ""),
        )

    def resolve(self, value: Any) -> Data:
        """Follow `$ref` within the file. What lies in another file, or nowhere, is empty."""
        for _ in range(_LONGEST_REFERENCE_CHAIN):
            if not isinstance(value, Mapping):
                break
            if "$ref" not in value:
                return value
            file, *keys = unquote(str(value["$ref"])).split("/")
            value = self._root if file == "#" else None
            for key in keys:
                key = key.replace("~1", "/").replace("~0", "~")
                value = value.get(key) if isinstance(value, Mapping) else None
        return {}

    def _at(self, data: Data, *keys: str) -> Data:
        for key in keys:
            data = self.resolve(data.get(key))
        return data

    def _each(self, data: Data, key: str) -> list[Data]:
        return [self.resolve(value) for value in _as_list(data.get(key))]

    def _required(self, schema: Data, seen: set[int]) -> Iterator[str]:
        """Yield the required fields, with those of an envelope such as `{"user": {...}}`."""
        if id(schema) in seen:
            return
        seen.add(id(schema))
        for part in self._each(schema, "allOf"):
            yield from self._required(part, seen)
        for name in map(str, _as_list(schema.get("required"))):
            field = self._at(schema, "properties", name)
            if not field.get("readOnly"):
                yield name
                yield from self._required(field, seen)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
