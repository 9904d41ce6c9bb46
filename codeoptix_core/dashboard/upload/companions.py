"""What may come with the work: a plan, requirements, a manifest, scenarios and reports."""

from dataclasses import dataclass, replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from codeoptix_core.intake import Batch
from codeoptix_core.intake.companions import as_plans, attach, placed
from codeoptix_core.intake.forms import unpack
from codeoptix_core.model.limits import Limit
from codeoptix_core.model.source import Role, SourceFile


@dataclass(frozen=True, slots=True)
class Companions:
    plans: list[UploadedFile]
    manifests: list[UploadedFile]
    others: list[UploadedFile]
    requirements: tuple[str, ...]
    task: str

    def added_to(self, batch: Batch) -> Batch:
        plans = tuple(plan for file in self.plans for plan in as_plans(file.name, _read([file])))
        manifests = [replace(file, role=Role.MANIFEST) for file in _read(self.manifests)]
        batch = attach(batch, manifests + _read(self.others))
        submissions = (
            replace(
                one,
                plans=placed(plans, one),
                requirements=self.requirements,
                task=self.task or one.task,
            )
            for one in batch.submissions
        )
        return replace(batch, submissions=tuple(submissions))


def ask_for_companions() -> Companions:
    with st.expander("Add a plan, requirements, a manifest or a scenario", icon=":material/add:"):
        left, middle, right = st.columns(3)
        with left:
            plans = st.file_uploader(
                "Plan",
                accept_multiple_files=True,
                help="Markdown or OpenAPI. It replaces any plan that is in the work.",
                max_upload_size=Limit.FILE_MB.maximum,
                key="upload-plan",
            )
        with middle:
            manifest = st.file_uploader(
                "Manifest",
                type=["yaml", "yml"],
                help="The agent's `agent.yaml`, which gives its id and its profiles.",
                max_upload_size=Limit.FILE_MB.maximum,
                key="upload-manifest",
            )
        with right:
            others = st.file_uploader(
                "Scenarios and reports",
                accept_multiple_files=True,
                help="Scenarios with their trials, match reports, a coverage report, or SARIF.",
                max_upload_size=Limit.UPLOAD_MB.maximum,
                key="upload-others",
            )
        wide, narrow = st.columns([2, 1])
        requirements = wide.text_area(
            "Requirements, one to a line", placeholder="Passwords are hashed\nNo hardcoded secrets"
        )
        task = narrow.text_input("Task", help="Compare pairs agents on the tasks that they share.")
    lines = tuple(filter(None, map(str.strip, requirements.splitlines())))
    return Companions(plans, [manifest] if manifest else [], others, lines, task.strip())


def _read(uploads: list[UploadedFile]) -> list[SourceFile]:
    return [file for upload in uploads for file in unpack(upload.name, upload.getvalue())]
