"""Reads a change from git's own data. No git program, hook or filter is ever run."""

from codeoptix_core.intake.git.change import change_in, read_change, whole_of
from codeoptix_core.intake.git.opening import open_folder, open_upload
from codeoptix_core.intake.git.repository import Repository

__all__ = ["Repository", "change_in", "open_folder", "open_upload", "read_change", "whole_of"]
