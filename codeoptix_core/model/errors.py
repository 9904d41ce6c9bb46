"""Errors that are the input's fault, and whose message is written for the user."""


class InputError(ValueError):
    """Unusable input. The message is one sentence that names the file and the cause."""


class Unanalysable(Exception):
    """One file defeated the analysis. It is marked partial with this reason; the rest go on."""
