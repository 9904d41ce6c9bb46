import re

import pytest

from codeoptix_core.engine import Settings
from codeoptix_core.engine.config_file import read_settings
from codeoptix_core.model.errors import InputError

CONFIG = """\
behaviors:
  insecure-code:
    threshold: 0.9
    severity: HIGH
    rules:
      hardcoded-secret: off
  plan-drift:
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "review.yaml").write_bytes(text.encode(encoding))
        return read_settings(tmp_path / "review.yaml")

    return read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_what_is_written_is_set(read, encoding):
    assert read(CONFIG.replace("\n", "\r\n"), encoding).behaviors == {
        "insecure-code": {
            "threshold": 0.9,
            "severity": "high",
            "rules": {"hardcoded-secret": False},
        },
        "plan-drift": {},
    }


@pytest.mark.parametrize("text", ["", "# Nothing yet.\n", "behaviors:\n"])
def test_an_empty_config_gives_the_defaults(read, text):
    assert read(text) == Settings()


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("behaviors", "behaviours", 1, "Did you mean 'behaviors'?"),
        ("insecure-code", "insecure_code", 2, "Did you mean 'insecure-code'?"),
        ("threshold", "treshold", 3, "Did you mean 'threshold'?"),
        ("0.9", "90", 3, "must be 1"),
        ("0.9", "true", 3, "must be a number"),
        ("0.9", "'0.9'", 3, "without quotes"),
        ("HIGH", "severe", 4, "must be 'low', 'medium', 'high' or 'critical'"),
        ("hardcoded-secret", "hardcoded-secrets", 6, "Did you mean 'hardcoded-secret'?"),
        ("off", "never", 6, "must be true or false"),
        ("plan-drift:", "plan-drift: false", 7, "must hold keys and values"),
    ],
)
def test_a_wrong_key_or_value_is_named_with_its_line(read, right, wrong, line, words):
    with pytest.raises(InputError, match=rf"review.yaml, line {line}: .*{re.escape(words)}"):
        read(CONFIG.replace(right, wrong))
