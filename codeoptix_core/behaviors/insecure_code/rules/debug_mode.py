"""A web application that always runs in debug mode."""

import re

from codeoptix_core.behaviors.insecure_code.examples import python
from codeoptix_core.dataflow.taint.events import CallEvent, StoreEvent, on_call, on_store
from codeoptix_core.model.finding import Example, Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="debug-mode",
    title="Debug mode on",
    severity=Severity.MEDIUM,
    cwe=(489, 215),
    reason=(
        "Error pages then show code and settings, and Flask's debugger offers a console that "
        "runs any code."
    ),
    fix="Read the setting from the environment, and leave it off by default.",
    bad=(
        python("app = flask.Flask(__name__)", "app.run(debug=True)"),
        Example({"settings.py": 'DEBUG = True\nINSTALLED_APPS = ["shop"]\n'}),
    ),
    good=(
        python("app = flask.Flask(__name__)", 'app.run(debug=os.getenv("DEBUG") == "1")'),
        python("DEBUG = True", "print(DEBUG)"),
    ),
)
_ON_BY_DEFAULT = re.compile(r"""DEBUG["'],\s*(default=)?["']?(True|true|1)\b""")
_MESSAGE = "The application runs in debug mode."


@on_call("{*app,*application,*Flask(),*socketio,bottle}.run", "*.{FastAPI,Starlette,Application}")
def started(call: CallEvent) -> None:
    if call.is_set("debug", True):
        call.report(
            RULE, _MESSAGE, severity=Severity.HIGH if call.method == "run" else RULE.severity
        )


@on_store(r"^(app\.debug|config\.DEBUG|(?-i:DEBUG))$")
def configured(store: StoreEvent) -> None:
    is_a_setting = "." in store.label or b"INSTALLED_APPS" in store.frame.module.source
    if store.value.const is True and is_a_setting:
        store.report(RULE, _MESSAGE)
    elif is_a_setting and _ON_BY_DEFAULT.search(store.frame.module.text(store.node)):
        message = "The application runs in debug mode unless its environment says otherwise."
        store.report(RULE, message, severity=Severity.LOW)
