import pytest

from codeoptix_core.dataflow.assertions.conventions import conventions_for
from codeoptix_core.languages import LANGUAGES
from tests.vacuous_tests.judging import judge


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_each_language_describes_its_test_libraries(language):
    assert conventions_for(language).neutral_packages
    assert language.test_runners.signs


def test_a_package_with_no_index_file_can_be_checked():
    tests = "import shop\n\ndef test_loaded():\n    assert shop == shop\n"
    result = judge({"shop/cart.py": "LIMIT = 3\n", "test_shop.py": tests})
    assert [finding.rule for finding in result.findings] == ["cannot-fail"]
