"""A browser tab without the browser: it speaks Streamlit's protocol, and draws nothing."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect

_PATIENCE_SECONDS = 120


@dataclass(slots=True)
class Answer:
    seconds: float = 0.0
    elements: list[Element] = field(default_factory=list)

    @property
    def errors(self) -> list[str]:
        """Exceptions, and the titles of the problems that a page reports."""
        return [
            element.exception.message or element.markdown.body
            for element in self.elements
            if element.HasField("exception") or ":material/error: **" in element.markdown.body
        ]

    def submitting(self, label: str) -> list[WidgetState]:
        """What a browser sends when a form's button is clicked."""
        button = next(each.button for each in self.elements if each.button.label == label)
        fields = (each.text_input for each in self.elements)
        return [
            WidgetState(id=button.id, trigger_value=True),
            *(WidgetState(id=f.id, string_value="") for f in fields if f.form_id == button.form_id),
        ]


def open_tab(port: int) -> ClientConnection:
    url = f"ws://127.0.0.1:{port}/_stcore/stream"
    return connect(url, proxy=None, max_size=None, open_timeout=_PATIENCE_SECONDS)


def visit(tab: ClientConnection, link: str, widgets: Iterable[WidgetState] = ()) -> Answer:
    """Ask for a page, perhaps by submitting one of its forms, and wait for all of it."""
    request = BackMsg()
    request.rerun_script.page_name, _, request.rerun_script.query_string = link.partition("?")
    request.rerun_script.widget_states.widgets.extend(widgets)
    answer, started = Answer(), time.perf_counter()
    tab.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(tab.recv(_PATIENCE_SECONDS, decode=False))
        if message.HasField("page_not_found"):
            raise LookupError(f"There is no page at /{link}.")
        if message.delta.HasField("new_element"):
            answer.elements.append(message.delta.new_element)
        finished = message.HasField("script_finished")
        if finished and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
            answer.seconds = time.perf_counter() - started
            return answer
