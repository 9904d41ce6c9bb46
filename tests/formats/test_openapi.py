from codeoptix_core.formats.openapi import read_operations


def operations(paths, **rest):
    return [each for _, each in read_operations("a.yaml", {"paths": paths, **rest}, lambda *_: 1)]


def test_the_nearest_servers_win():
    own = {"url": "https://b.io/{v}", "variables": {"v": {"default": "v3"}}}
    paths = {
        "/a": {"get": {}},
        "/b": {"servers": [{"url": "/v2"}], "get": {}, "put": {"servers": [own]}},
    }
    found = operations(paths, servers=[{"url": "https://a.io/v1"}])
    assert [(*each.hosts, *each.bases) for each in found] == [
        ("a.io", "/v1"),
        ("", "/v2"),
        ("b.io", "/v3"),
    ]


def test_an_operation_beside_a_reference_is_kept():
    paths = {"/a": {"$ref": "#/x-a", "put": {}}, "/b": {"$ref": "other.yaml", "get": {}}}
    found = operations(paths, **{"x-a": {"get": {}}})
    assert list(map(str, found)) == ["GET /a", "PUT /a", "GET /b"]


def test_a_name_that_yaml_read_as_a_boolean_is_not_misspelt():
    parameters = [{"in": "query", "name": True}, {"in": "query", "name": "day"}]
    assert operations({"/a": {"get": {"parameters": parameters}}})[0].parameters == ("day",)
