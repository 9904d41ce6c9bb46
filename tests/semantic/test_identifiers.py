import pytest

from codeoptix_core.semantic.identifiers import snake_case, split_identifier


@pytest.mark.parametrize("name", ["parseHTTPReply", "PARSE_HTTP_REPLY", "__parse-http reply"])
def test_every_casing_style_gives_the_same_words(name):
    assert split_identifier(name) == ["parse", "http", "reply"]


def test_plurals_and_digits_stay_with_their_word():
    assert snake_case("listURLsBySha256Sum") == "list_urls_by_sha256_sum"
