"""Reads files that were uploaded together, some of which may be git repositories."""

from contextlib import suppress

from codeoptix_core.dashboard.upload.revisions import Offer
from codeoptix_core.intake import Batch, Grouping, Unread, read_uploads
from codeoptix_core.intake.companions import attach
from codeoptix_core.intake.forms import Form, form_of, unpack
from codeoptix_core.intake.git import open_upload
from codeoptix_core.intake.git.opening import is_bundle
from codeoptix_core.intake.roles import is_code
from codeoptix_core.model.errors import InputError

Upload = tuple[str, bytes]


def repositories_among(uploads: list[Upload]) -> tuple[dict[int, Offer], dict[int, Unread]]:
    """Give the repositories, and the bundles that cannot be opened, by their places in the list."""
    has_patch = any(form_of(*upload) is Form.PATCH for upload in uploads)
    offers, unread = {}, {}
    for index, (name, content) in enumerate(uploads):
        try:
            # Beside a patch, an archive is the project that the patch is for.
            if (is_bundle(content) or not has_patch) and (found := open_upload(name, content)):
                offers[index] = Offer.of(found)
        except InputError as error:
            # An archive's files can still be reviewed without its history.
            if is_bundle(content):
                unread[index] = Unread(name, str(error))
    return offers, unread


def read_together(
    picked: list[Offer], unread: list[Unread], rest: list[Upload], grouping: Grouping
) -> Batch:
    batches = [Batch(unread=tuple(unread))]
    for offer in picked:
        try:
            batches.append(Batch((offer.read(),)))
        except InputError as error:
            batches.append(Batch(unread=(Unread(offer.repository.name, str(error)),)))
    batch = Batch.join(batches)
    if picked and all(form_of(*upload) in (Form.PLAIN, Form.ANSWER) for upload in rest):
        with suppress(InputError):
            files = [file for upload in rest for file in unpack(*upload)]
            if not any(map(is_code, files)):
                return attach(batch, files)
    return Batch.join([batch, _read(rest, grouping)]) if rest else batch


def _read(uploads: list[Upload], grouping: Grouping) -> Batch:
    try:
        return read_uploads(uploads, grouping)
    except InputError as error:
        together = Unread(uploads[0][0], str(error))
    if len(uploads) > 1:
        # The error explains only the first file. Each one alone gives its own cause.
        alone = Batch.join(_read([upload], grouping) for upload in uploads)
        if not alone.submissions and alone.unread:
            return Batch(unread=alone.unread)
    return Batch(unread=(together,))
