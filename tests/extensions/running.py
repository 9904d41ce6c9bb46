from textwrap import dedent

from codeoptix_core.engine import Settings, evaluate
from codeoptix_core.intake import read_uploads
from tests.intake.samples import zipped


def submission_of(files):
    archive = zipped({f"work/{path}": dedent(text) for path, text in files.items()})
    return read_uploads([("work.zip", archive)]).submissions[0]


def result_of(name, config, files, **settings):
    chosen = Settings({name: config}, only=(name,), **settings)
    return evaluate(submission_of(files), chosen).results[0]


def places(result):
    return [f"{finding.path}:{finding.line}" for finding in result.findings]


def install(folder, name, source, target="Behavior"):
    """Lay out a package as pip would, with one entry point."""
    module = name.replace("-", "_")
    info = folder / f"{module}-1.0.dist-info"
    info.mkdir(parents=True)
    (folder / f"{module}.py").write_text(dedent(source))
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[codeoptix.behaviors]\n{name} = {module}:{target}\n")
    return folder
