"""The packaged samples, as one upload."""

from dataclasses import replace

from codeoptix_core.deployment.home import SAMPLES
from codeoptix_core.intake import Batch, read_paths


def read_samples() -> Batch:
    """Each folder in revisions/ is the second version of the agent that it is named after."""
    first = read_paths([SAMPLES / "agents", SAMPLES / "scenarios", SAMPLES / "reports"])
    revisions = tuple(
        replace(revision, name=f"{folder.name} v2")
        for folder in sorted((SAMPLES / "revisions").iterdir())
        for revision in read_paths(
            [folder], agent=folder.name, baseline=SAMPLES / "agents" / folder.name
        ).submissions
    )
    return replace(first, submissions=first.submissions + revisions)
