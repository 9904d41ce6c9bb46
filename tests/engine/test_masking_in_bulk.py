from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.model.masking import Mask, Secret

MASK = Mask(Secret("a.py", 1, 1, value, "password") for value in ("plum-otter-93", "admin"))
words = st.sampled_from(["plum-otter-93", "admin", "password", ": ", "=", "'", "\n", ".", "x", " "])


@given(st.lists(st.lists(words, max_size=6).map("".join), max_size=8))
def test_texts_are_masked_together_as_they_are_alone(texts):
    texts = [*texts, "password: admin", "password:", "admin"]
    assert MASK.texts(texts) == {text: MASK.text(text) for text in texts}
