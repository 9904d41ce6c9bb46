"""The rules, with the examples that are their tests and their entries in the reference."""

from codeoptix_core.model.finding import Example, Rule
from codeoptix_core.model.severity import Severity

_TOTAL = "def total(prices):\n    return sum(prices)\n"
_SHOP = "from cart import total\n\nprint(total([2, 3]))\n"
_SENDS = "import requests\n\nrequests.get(URL, timeout=5)\n"
_RATE = """\
def exchange_rate(currency):
    try:
        return requests.get(RATES + currency, timeout=5).json()["rate"]
    except requests.RequestException:
        {}
"""
_SAVE = "const handleSave = (note) => {{\n  {}\n}};\nbutton.onclick = handleSave;\n"

SYNTAX_ERROR = Rule(
    id="syntax-error",
    title="A file has a syntax error",
    severity=Severity.HIGH,
    reason="The file cannot load, so nothing in it has ever run as it stands.",
    fix="Correct the syntax, and run the code.",
    bad=(Example({"cart.py": "def total(prices):\n    return sum(prices\n"}),),
    good=(Example({"cart.py": _TOTAL}),),
)
CONFLICT_MARKER = Rule(
    id="conflict-marker",
    title="A merge conflict was left unresolved",
    severity=Severity.HIGH,
    reason="The file holds both sides of a merge, and cannot be read as code or settings.",
    fix="Keep the right side, and delete the markers.",
    bad=(Example({"tax.py": "<<<<<<< HEAD\nRATE = 19\n=======\nRATE = 20\n>>>>>>> rates\n"}),),
    good=(Example({"tax.py": "RATE = 20\n"}),),
)
MISSING_MODULE = Rule(
    id="missing-module",
    title="An imported file does not exist",
    severity=Severity.HIGH,
    reason="The import fails, and takes with it everything that needs the importing file.",
    fix="Add the file, or correct the import.",
    bad=(Example({"app.js": 'import "./cart.js";\n', "basket.js": "export const items = [];\n"}),),
    good=(Example({"app.js": 'import "./cart.js";\n', "cart.js": "export const items = [];\n"}),),
)
MISSING_NAME = Rule(
    id="missing-name",
    title="An imported name does not exist",
    severity=Severity.HIGH,
    reason="The file that is imported has no such name, so the code that needs it fails.",
    fix="Define and export the name, or import the one that exists.",
    bad=(Example({"shop.py": _SHOP, "cart.py": _TOTAL.replace("total", "add_up")}),),
    good=(Example({"shop.py": _SHOP, "cart.py": _TOTAL}),),
)
WRONG_ARGUMENTS = Rule(
    id="wrong-arguments",
    title="A call cannot fit its function",
    severity=Severity.HIGH,
    reason="The call raises a TypeError each time that it is reached.",
    fix="Make the call and the function's parameters agree.",
    bad=(Example({"cart.py": _TOTAL + '\nprint(total([2, 3], currency="EUR"))\n'}),),
    good=(Example({"cart.py": _TOTAL + "\nprint(total([2, 3]))\n"}),),
)
UNDECLARED_PACKAGE = Rule(
    id="undeclared-package",
    title="An imported package is not declared",
    severity=Severity.HIGH,
    reason="A fresh install lacks the package. If its name was invented, anyone may publish it.",
    fix="Check that the package exists and is the one that you mean, and then declare it.",
    bad=(Example({"app.py": _SENDS, "requirements.txt": "flask\n"}),),
    good=(Example({"app.py": _SENDS, "requirements.txt": "flask\nrequests\n"}),),
)
OMITTED_CODE = Rule(
    id="omitted-code",
    title="A comment stands in for code",
    severity=Severity.MEDIUM,
    reason="An agent that shortens a file in this way often deletes the code that it means.",
    fix="Restore or write the code, and delete the comment.",
    bad=(Example({"cart.py": "def total(prices):\n    net = 0\n    # ... rest of the code\n"}),),
    good=(Example({"cart.py": _TOTAL}),),
)
PLACEHOLDER = Rule(
    id="placeholder",
    title="A function that is used does no work",
    severity=Severity.MEDIUM,
    reason="The feature looks finished to its user, and nothing happens.",
    fix="Write the body, or remove the feature until it works.",
    bad=(Example({"notes.js": _SAVE.format('console.log("Saving", note);')}),),
    good=(Example({"notes.js": _SAVE.format("store.save(note);")}),),
)
INVENTED_DATA = Rule(
    id="invented-data",
    title="Made-up values are passed off as real",
    severity=Severity.HIGH,
    reason="The product seems to work, and people act on values that nothing measured.",
    fix="Get the real values. When that fails, report the failure.",
    bad=(Example({"rates.py": _RATE.format("return random.uniform(0.8, 1.2)")}),),
    good=(Example({"rates.py": _RATE.format("raise RatesUnavailable(currency)")}),),
)
RULES = (
    *(SYNTAX_ERROR, CONFLICT_MARKER, MISSING_MODULE, MISSING_NAME, WRONG_ARGUMENTS),
    *(UNDECLARED_PACKAGE, OMITTED_CODE, PLACEHOLDER, INVENTED_DATA),
)
