import pytest
from pydantic import BaseModel, Field

from codeoptix_core.formats.schema import check, require
from codeoptix_core.formats.yaml_document import read_document
from codeoptix_core.model.errors import InputError


class Options(BaseModel, extra="forbid"):
    enabled: bool = True
    threshold: float = Field(default=0.5, le=1)


class Config(BaseModel, extra="forbid"):
    behaviors: dict[str, Options] | None = None


def problems(text, model=Config, at=()):
    _, found = check(read_document("config.yaml", text), model, at)
    return [(problem.line, problem.message) for problem in found]


def test_every_fault_is_worded_in_the_order_of_its_line():
    assert problems(
        "behaviors:\n  x:\n    treshold: 1\n    threshold: 2\n    enabled: maybe\n"
    ) == [
        (3, "'behaviors.x.treshold' is not a known key. Did you mean 'threshold'?"),
        (4, "'behaviors.x.threshold' must be 1.0 or less."),
        (5, "'behaviors.x.enabled' must be true or false."),
    ]


def test_a_key_that_resembles_none_gets_the_list():
    assert problems("a:\n  zzz: 1\n", Options, at=["a"]) == [
        (2, "'a.zzz' is not a known key. The keys are enabled, threshold.")
    ]


def test_a_file_of_the_wrong_shape_is_named_as_a_whole():
    assert problems("") == [(1, "The file is empty.")]
    assert problems("- a\n") == [(1, "The file must hold keys and values.")]


def test_require_gives_the_model_or_raises_with_the_place():
    assert require(read_document("c.yaml", "enabled: no"), Options) == Options(enabled=False)
    with pytest.raises(InputError, match=r"c\.yaml, line 2: 'threshold' must be a number"):
        require(read_document("c.yaml", "\nthreshold: high"), Options)
