"""Overview: what needs me first?"""

from codeoptix_core.dashboard import layout
from codeoptix_core.dashboard.navigation import Page

layout.header(Page.OVERVIEW)
