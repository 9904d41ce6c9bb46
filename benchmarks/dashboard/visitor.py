"""A browser tab without the browser: it speaks Streamlit's protocol, and draws nothing."""

import time
from dataclasses import dataclass, field

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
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

    def button(self, label: str) -> str:
        return next(each.button.id for each in self.elements if each.button.label == label)


def open_tab(port: int) -> ClientConnection:
    url = f"ws://127.0.0.1:{port}/_stcore/stream"
    return connect(url, proxy=None, max_size=None, open_timeout=_PATIENCE_SECONDS)


def visit(tab: ClientConnection, link: str, click: str | None = None) -> Answer:
    """Ask for a page, perhaps by clicking one of its buttons, and wait for all of it."""
    request = BackMsg()
    request.rerun_script.page_name, _, request.rerun_script.query_string = link.partition("?")
    if click:
        request.rerun_script.widget_states.widgets.add(id=click, trigger_value=True)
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
