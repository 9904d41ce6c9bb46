"""Upload: did you understand my files?"""

from codeoptix_core.dashboard.upload.companions import ask_for_companions
from codeoptix_core.dashboard.upload.found import show_found
from codeoptix_core.dashboard.upload.sources import choose_source
from codeoptix_core.dashboard.widgets import layout
from codeoptix_core.dashboard.widgets.navigation import Page
from codeoptix_core.store import open_store

layout.header(Page.UPLOAD)
source = choose_source()
companions = ask_for_companions()
show_found(open_store(), source, companions)
