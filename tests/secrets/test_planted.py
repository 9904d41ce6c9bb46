"""Secrets of every kind are planted in every kind of file, and the masked text is searched."""

import json
import string
from base64 import b64encode, encodebytes

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codeoptix_core.model.masking import HIDDEN, Mask
from codeoptix_core.semantic.secrets import secrets_in_text
from tests.secrets.searching import (
    GITHUB_TOKEN,
    KEY_BEGIN,
    KEY_END,
    KEY_LINES,
    RANDOM,
    counted_values,
    secrets_in,
)

AWS_ID = "AKIA" + "Q7LW93XKT2MZ58HR"
AWS_SECRET = f"{RANDOM}/Pe83+Ju5GaZ"
PEM = "\n".join([KEY_BEGIN, *KEY_LINES, KEY_END]).encode()


def base64(text):
    return b64encode(text.encode()).decode()


# In each of these, § stands for the value.
COMMANDS = [
    "mysql -u root -p§ shop",
    "curl -s -u deploy:§ $HOOK",
    "curl --user=deploy:§ $HOOK",
    "sshpass -p § ssh build",
    "docker login -u bob -p § registry",
    "redis-cli -h cache -a § ping",
    "sqlcmd -S db -U sa -P §",
    "ldapsearch -x -w § -b dc=shop",
    "htpasswd -bc /etc/users bob §",
    "echo root:§ | chpasswd",
    "CREATE ROLE shop WITH LOGIN PASSWORD '§';",
    "alter user shop password '§';",
    "CREATE USER 'shop'@'%' IDENTIFIED BY '§';",
    "CREATE USER shop IDENTIFIED BY §;",
    "CREATE LOGIN shop WITH PASSWORD = N'§';",
    "select crypt('§', gen_salt('bf'));",
    "machine git.shop.test login bob password §",
]
SENTENCES = [
    "tool --password § --verbose",
    "Then log in with the password § and check the page.",
    "The admin password is §.",
    "Set the password to `§` first.",
]
FILES = [
    (".netrc", "machine git\n  login bob\n  password §\n"),
    ("home/_netrc", "default login bob password §"),
    (".pgpass", "# host:port\ndb:5432:*:shop:§\n"),
    (".htpasswd", "bob:§\n"),
    (".npmrc", "//registry.shop.test/:_password=§\n"),
    ("redis.conf", "requirepass §\n"),
    ("app.yaml", "db:\n  password: >-\n    §\n  port: 1\n"),
    ("app.yaml", "- password: | # set once\n\n    §\n- port: 1\n"),
    ("app.yaml", "password:\n  §\nport: 1\n"),
    ("app.yaml", "env:\n  - name: DB_PASSWORD\n    value: >\n      §\n"),
    ("app.yaml", "stringData:\n  db-password: §\nkind: Secret\n"),
    ("run.py", 'run(["docker", "login", "-p", "§"])'),
    ("run.py", 'run(["mysql", "-u", "root", "-p§"])'),
    ("run.sh", "docker login \\\n  -u bob \\\n  -p '§'"),
]
CARRIERS = {
    "deploy.sh": lambda text: text,
    "seed.sql": lambda text: f"-- é\n{text}\n",
    "PLAN.md": lambda text: f"- [ ] {text}\n",
    "docs/setup.rst": lambda text: f"Run::\n\n    {text}\n",
    "locales/de.json": lambda text: json.dumps({"help": text}),
    "theme.css": lambda text: f"/* {text} */",
    "app.py": lambda text: f"run({json.dumps(text)})\n",
    "tests/test_app.py": lambda text: f"x = 'é'\n# {text}\n",
    "main.go": lambda text: f"run({json.dumps(text)})\n",
    "dist/app.min.js": lambda text: "f(1);" * 1100 + f"run({json.dumps(text)});g()",
    "app.js.map": lambda text: json.dumps({"sourcesContent": [f"f();\nrun({json.dumps(text)})"]}),
}


def masked(path, text):
    shown = Mask(secrets_in(path, text)).source(path, text)
    assert shown.count("\n") == text.count("\n")
    return shown


@pytest.mark.parametrize("path", CARRIERS)
@settings(derandomize=True, max_examples=2, deadline=None)
@given(st.text(string.ascii_letters[:20] + string.digits, max_size=20))
def test_no_planted_secret_is_left(path, middle):
    value = f"k9{middle}Zq7"
    planted = [(text.replace("§", value), value) for text in COMMANDS + SENTENCES]
    basic = base64(f"bob:{value}")
    planted += [
        (f"Authorization: Basic {basic}", basic),
        (f"{AWS_ID},{AWS_SECRET}", AWS_SECRET),
        (f"login {GITHUB_TOKEN}", GITHUB_TOKEN),
        (b64encode(PEM).decode(), b64encode(PEM).decode()[60:90]),
    ]
    for text, secret in planted:
        assert secret not in masked(path, CARRIERS[path](text)), text


@pytest.mark.parametrize("value", ["tiger", "w4madeup"])
@pytest.mark.parametrize(("path", "text"), FILES + [("run.sh", text) for text in COMMANDS])
def test_a_password_counts_once_and_only_it_is_hidden(path, text, value):
    assert counted_values(path, text.replace("§", value)) == [value]
    assert masked(path, text.replace("§", value)) == text.replace("§", HIDDEN)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("keys.csv", f"Access key ID,Secret access key\n{AWS_ID},§\n"),
        ("app.py", f'connect("§", "{AWS_ID}")'),
        ("credentials", f"[default]\nid={AWS_ID}\nother=§\n"),
        ("PLAN.md", f"Use {AWS_ID} with §."),
        ("docs/aws.md", f"id = {AWS_ID}\naws_secret_access_key = §\n"),
    ],
)
def test_an_aws_secret_counts_beside_its_id(path, text):
    assert sorted(counted_values(path, text.replace("§", AWS_SECRET))) == [AWS_ID, AWS_SECRET]


@pytest.mark.parametrize(
    ("path", "text", "value"),
    [
        ("config.json", '{"auths": {"hub": {"auth": "§"}}}', base64("bob:tiger")),
        ("app.yaml", "kind: Secret\ndata:\n  db-pass: §\n", base64("w4-made-up")),
        ("app.json", '{"kind": "Secret", "data": {"dsn": "§"}}', base64("pg://bob:w4x@db")),
        ("app.js.map", r'{"sourcesContent": ["password = \"§\""]}', "w4-made-up"),
        ("app.js.map", r'{"sourcesContent": ["first\n§"]}', GITHUB_TOKEN),
        ("locales/config.js", "const apiKey = '§'", RANDOM),
        ("tests/test_app.py", "API_KEY = '§'", RANDOM),
    ],
)
def test_a_secret_counts_however_it_is_wrapped(path, text, value):
    assert counted_values(path, text.replace("§", value)) == [value]
    assert masked(path, text.replace("§", value)) == text.replace("§", HIDDEN)


@pytest.mark.parametrize(
    ("path", "text", "values"),
    [
        ("app.yaml", "password: >\n  §\n  §\nport: 1", ["w4-made", "up-z"]),
        ("app.yaml", "password: §\n  §\nport: 1", ["w4-made", "up-z"]),
        (
            "app.yaml",
            "kind: Secret\ndata:\n  shop: §\n# is §",
            [base64("w4-made-up"), "w4-made-up"],
        ),
        ("key.b64", "§\n§\n§\n", encodebytes(PEM).decode().split()),
        (".env", "DB_PASSWORD=§", ["w4made up-z"]),
        (".env", "DB_PASSWORD= §", ["w4made"]),
        ("run.sh", "sshpass -p '§' ssh", ["w4made up-z"]),
        ("users.csv", "name,password,age\nbob,§,4\neve,§,5", ["tiger", "w4made"]),
        ("PLAN.md", "Log in with the password §.", ["tiger"]),
        ("PLAN.md", "Log in as admin / § first.", ["hunter2-x9"]),
        ("app.py", "show()\n# DB_PASSWORD: §\n# {'password': '§'}", ["w4made", "up-z7"]),
        ("lang/settings.py", "password = '§'", ["letmein"]),
    ],
)
def test_what_may_be_a_secret_is_hidden(path, text, values):
    assert masked(path, text.replace("§", "%s") % tuple(values)) == text.replace("§", HIDDEN)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "PLAN.md",
            "Hash the password with bcrypt. The password is required. Sign the token HS256.",
        ),
        ("PLAN.md", "Add a password reset page, and store the password `password_hash`."),
        ("PLAN.md", "Give the --password option. The password must be 8-64 characters."),
        ("run.sh", 'mysql -u root -p shop; docker run -p 80:80 web; docker login -p "$PASS"'),
        ("run.sh", "mysql -P3306 -p$PASS; docker login --password-stdin"),
        ("app.py", 'run("sshpass -p " + password + " ssh")'),
        ("app.py", "run(\"CREATE USER bob PASSWORD '%s'\" % password1)"),
        ("app.yaml", "password:\n  description: >\n    What the user types\n"),
        ("app.yaml", "kind: Secret\ndata:\n  password: {{ .Values.password }}\n"),
    ],
)
def test_text_about_secrets_stays_readable(path, text):
    assert masked(path, text) == text


def test_a_mask_can_be_given_the_secrets_of_a_name_or_a_message():
    texts = [f"backup_{GITHUB_TOKEN}.txt", "Ran mysql -ptiger twice", "password=w4-made-up"]
    mask = Mask(()).including(secret for text in texts for secret in secrets_in_text(text))
    assert [mask.text(text).replace(HIDDEN, "§") for text in texts] == [
        "backup_§.txt",
        "Ran mysql -p§ twice",
        "password=§",
    ]


def test_only_shapes_and_names_shape_a_fingerprint():
    text = f'connect("{AWS_ID}", "{AWS_SECRET}")'
    mask = Mask(secrets_in("app.py", text))
    assert mask.for_fingerprints.source("app.py", text) == text.replace(AWS_ID, HIDDEN)
