from textwrap import dedent

from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.semantic.program import Program


def program_of(files, **options):
    sources = tuple(SourceFile(path, dedent(text)) for path, text in files.items())
    return Program(Submission("work", sources, **options))
