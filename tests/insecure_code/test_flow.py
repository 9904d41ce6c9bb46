"""How a value is followed. Each body is a Flask view in which `given` came from the request."""

from textwrap import dedent, indent

import pytest

from tests.insecure_code.scanning import assert_as_marked

BODIES = {
    "reassigned to a constant": """
        given = "uptime"
        os.system(given)
    """,
    "tainted on one branch": """
        command = "uptime"
        if len(given) > 3:
            command = given
        os.system(command)  # ! command-injection
    """,
    "dead branch": """
        limit = 40
        command = "uptime" if 6 * 7 > limit else given
        os.system(command)
    """,
    "match on a constant": """
        match "xyz"[1]:
            case "x":
                command = given
            case "y" | "z":
                command = "uptime"
        os.system(command)
    """,
    "dict keys": """
        both = {"ours": "uptime", "theirs": given}
        os.system(both["ours"])
        os.system(both["theirs"])  # ! command-injection
    """,
    "list positions": """
        queue = ["first", given]
        queue.append("last")
        queue.pop(0)
        os.system(queue[1])
        os.system(queue[0])  # ! command-injection
    """,
    "tuple unpacking": """
        ours, theirs = "uptime", given
        os.system(ours)
        os.system(theirs)  # ! command-injection
    """,
    "attributes": """
        job = types.SimpleNamespace()
        job.name, job.command = given, "uptime"
        os.system(job.command)
        os.system(job.name)  # ! command-injection
    """,
    "round a loop": """
        earlier = "uptime"
        for _ in range(2):
            os.system(earlier)  # ! command-injection
            earlier = given
    """,
    "through a buffer": """
        line = io.StringIO()
        line.write("ping ")
        line.write(given)
        os.system(line.getvalue())  # ! command-injection
    """,
    "through an unknown call": """
        os.system(vendor.prepare(given))  # ! command-injection
    """,
    "through a comprehension": """
        os.system(" ".join(part.upper() for part in given.split(",")))  # ! command-injection
    """,
    "walrus": """
        if host := request.args.get("host"):
            os.system("ping " + host)  # ! command-injection
    """,
    "in a handler": """
        try:
            command = given
            risky()
            command = "uptime"
        except OSError:
            os.system(command)  # ! command-injection
    """,
    "closure": """
        def later():
            os.system(given)  # ! command-injection
        later()
    """,
    "thread": """
        def work(host):
            os.system("ping " + host)  # ! command-injection
        threading.Thread(target=work, args=(given,)).start()
    """,
    "guard that returns": """
        if given not in ("uptime", "date"):
            return "no"
        os.system(given)
    """,
    "guard that only logs": """
        if given not in ("uptime", "date"):
            print("odd")
        os.system(given)  # ! command-injection
    """,
    "guard on another value": """
        other = request.args["other"]
        if not other.isalnum():
            abort(400)
        os.system(given)  # ! command-injection
    """,
    "whole match": """
        if not re.fullmatch(r"[a-z0-9.-]+", given):
            raise ValueError
        os.system("ping " + given)
    """,
    "match of a prefix only": """
        if re.match(r"[a-z]+", given):
            os.system("ping " + given)  # ! command-injection
    """,
    "sanitizer of its own kind": """
        os.system("ping " + shlex.quote(given))
        db.execute(f"SELECT * FROM hosts WHERE name = {shlex.quote(given)}")  # ! sql-injection
    """,
    "escaped and then decoded": """
        return "<b>" + html.unescape(html.escape(given)) + "</b>"  # ! xss
    """,
    "converted to a number": """
        os.system("sleep " + str(int(given)))
        os.system("sleep %d" % given)
    """,
    "chooses among constants": """
        os.system({"up": "uptime", "now": "date"}.get(given, "true"))
    """,
    "chooses where to cut": """
        os.system("uptime --pretty".split(given)[0])
    """,
    "prefix check of an unresolved path": """
        path = os.path.join("/srv/files", given)
        if path.startswith("/srv/files"):
            open(path)  # ! path-traversal
    """,
    "resolved path inside its folder": """
        path = (pathlib.Path("/srv/files") / given).resolve()
        if not path.is_relative_to("/srv/files"):
            abort(404)
        path.read_text()
    """,
    "relative_to raises": """
        path = (pathlib.Path("/srv/files") / given).resolve()
        path.relative_to("/srv/files")
        path.read_text()
    """,
    "name of a path": """
        (pathlib.Path("/srv/files") / pathlib.Path(given).name).write_text("x")
    """,
    "extension of a path": """
        open("/srv/files/upload" + os.path.splitext(given)[1], "wb")
    """,
    "list of conditions": """
        conditions, values = [], []
        conditions.append("name = ?")
        values.append(given)
        db.execute("SELECT * FROM hosts WHERE " + " AND ".join(conditions), values)
    """,
    "columns from the request": """
        fields = ", ".join(f"{key} = ?" for key in request.json)
        db.execute(f"UPDATE hosts SET {fields}", list(request.json.values()))  # ! sql-injection
    """,
    "keys within a fixed set": """
        if not set(request.json) <= {"name", "bio"}:
            abort(400)
        db.execute("UPDATE hosts SET " + ", ".join(f"{key} = ?" for key in request.json))
        os.system(request.json["name"])  # ! command-injection
    """,
    "none of several parts": """
        if any(part in given for part in ("..", "/")):
            abort(400)
        open("files/" + given)
        os.system("cat " + given)  # ! command-injection
    """,
    "every character": """
        if all(letter.isalnum() or letter in "-_" for letter in given):
            os.system("cat " + given)
    """,
    "parsed as a number": """
        try:
            int(given)
        except ValueError:
            abort(400)
        os.system("sleep " + given)
    """,
    "parsed, but the failure is ignored": """
        try:
            int(given)
        except ValueError:
            pass
        os.system("sleep " + given)  # ! command-injection
    """,
    "matched against constants": """
        match given:
            case "uptime" | "date":
                os.system(given)
            case _:
                os.system(given)  # ! command-injection
    """,
    "a record looked up by input": """
        return redirect(vendor.links_repo.find_by_code(given).url)
    """,
    "way back": """
        return redirect(request.headers.get("Referer", "/"))
    """,
    "redirect with no netloc": """
        if urllib.parse.urlparse(given).netloc:
            given = "/"
        return redirect(given)  # ! open-redirect
    """,
    "redirect with an empty netloc": """
        if not given or urllib.parse.urlsplit(given).netloc != "":
            given = "/"
        return redirect(given)  # ! open-redirect
    """,
}
HEADER = """\
import html, io, os, pathlib, re, shlex, threading, types, urllib.parse, vendor
from flask import abort, redirect, request
@app.route("/")
def view():
    given = request.args["given"]
"""


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_within_a_function(body):
    assert_as_marked({"app.py": HEADER + indent(dedent(body), "    ")})
