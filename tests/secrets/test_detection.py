import pickle

import pytest

from codeoptix_core.model.severity import Confidence, Severity
from tests.secrets.searching import (
    GITHUB_TOKEN,
    KEY_BEGIN,
    KEY_END,
    KEY_LINES,
    RANDOM,
    counted_values,
    secrets_in,
)

VALUE = "w4-made-up"
# In each of these, § stands for the value.
PLACES = {
    "app.py": [
        'password = "§"',
        'self.db_pass: str = b"§"',
        'user, pwd = "bob", "§"',
        'PASSWORD = (\n    "§"\n)',
        'app.config["SECRET_KEY"] = "§"',
        'connect(host, passwd="§")',
        'options = {\n    "host": "db",\n    "clientSecret": "§",\n}',
        'def connect(password="§"): ...',
        'if request.form["password"] == "§": ...',
        'if "§" != request.headers.get("X-API-Key"): ...',
        'hmac.compare_digest(password, "§")',
        'key = os.getenv("JWT_SECRET", "§")',
        'SECRET_KEY = os.environ.get("S") or "§"',
        'SECRET_KEY = os.environ.get("S", "§").encode()',
        'SECRET_KEY = env.str("S", default="§")',
        'secret_key: str = Field(default="§")',
        'password = SecretStr("§") if local else None',
        '@click.option("--password", default="§")\ndef main(password): ...',
        'jwt.encode(\n    claims,\n    "§",\n)',
        'jwt.decode(token, key="§")',
        'K = "§"\ndef sign(claims):\n    return jwt.encode(claims, K)',
        'hmac.new("§".encode("utf-8"), body)',
        'def add_user(name, password): ...\nadd_user("bob", "§")',
        'server.login(sender, "§")',
        'os.system("mysqldump -u root -p§ shop")',
        'os.system("sshpass -p § ssh build")',
        'os.system("curl -s -u deploy:§ $HOOK")',
        'requests.get(url, auth=("bob", "§"))',
        'API_KEYS = {\n    "§",\n}',
        'engine = create_engine("mysql+pymysql://shop:§@db/shop")',
        'pyodbc.connect("Server=db;Uid=sa;Pwd=§;")',
        'psycopg.connect("dbname=shop user=shop password=§")',
    ],
    "app.ts": [
        "const dbPassword: string = '§';",
        "const key = process.env.JWT_SECRET\n  || `§`;",
        "const key = process.env['API_KEY'] ?? '§';",
        "const { ADMIN_PASSWORD = '§' } = process.env;",
        "app.use(session({ secret: '§' }));",
        "class Auth { private readonly apiKey = '§' }",
        "if (req.body.password === '§') allow();",
        "jwt.sign({ id }, '§');",
        "crypto.createHmac('sha256', Buffer.from('§'));",
        "const secret = new TextEncoder().encode('§');",
    ],
    "app.jsx": ['<Map apiKey="§" />'],
    ".env": ["DB_PASSWORD=§", 'export SECRET_KEY="§" # local', "SMTP_PASS = § # mail"],
    "deploy.yaml": [
        "db:\n  password: §",
        "environment:\n  - POSTGRES_PASSWORD=§",
        "env:\n  - name: DB_PASSWORD\n    value: §",
        "secret: ${JWT_SECRET:-§}",
        "url: redis://:§@cache:6379",
    ],
    "config.json": ['{"db": {"user": "shop", "password": "§"}}'],
    "config.toml": ["[db]\napi-key = '§'"],
    "config.ini": ["[db]\npassword = §"],
    "app.properties": ["spring.datasource.password=§"],
    "users.xml": ["<user><password>§</password></user>", '<add key="ApiKey" value="§" />'],
    "Dockerfile": ["ENV DB_PASSWORD §", "ENV USER=shop DB_PASSWORD=§ PORT=1"],
    "run.sh": ["PGPASSWORD=§ psql", "mysql --password=§ shop"],
    "Main.java": ['String password = "§";', 'source.setPassword("§");', 'password.equals("§")'],
    "main.go": ['apiKey := "§"', 'const dbPassword string = "§"'],
    "index.php": ["define('DB_PASSWORD', '§');", "['password' => '§']"],
}
QUIET = {
    "app.py": [
        'password = ""',
        'password = os.environ["DB_PASSWORD"]',
        'password = config.get("database", "password")',
        'password = getpass("Password: ")',
        'password = f"{prefix}-1"',
        'api_key = "<your-key-here>"',
        'api_key = "your-api-key-here"',
        'API_KEY = "OPENAI_API_KEY"',
        'API_KEY = "sk-' + "x" * 40 + '"',
        'TOKEN_ENV = "BILLING_TOKEN"',
        'reply(token_type="Bearer", password_field="pw1")',
        'ACCESS_TOKEN = "access_token"',
        'PASSWORD = "password"',
        'RESET_PASSWORD = "auth/reset1"',
        'errors = {"password": "Must be at least 8 characters"}',
        'labels = {"password": "Password"}',
        'if token == "(" or key == "password1": ...',
        'eos_token = "<|endoftext|>"',
        'cache_key = "user:12:v3"',
        f'public_key = "{RANDOM}"',
        'hashed_password = "$2b$12$abcdefghijklmnopqrstuv"',
        'secret_key = "/run/secrets/key"',
        'url = f"postgres://{user}:{password}@db/shop"',
        'url = "postgres://%s:%s@db/shop" % account',
        'url = "postgres://user:password@localhost/shop"',
        f'if text.startswith("{KEY_BEGIN}"): ...',
    ],
    "app.ts": [
        "if (typeof password === 'string') next();",
        "fetch(url, { credentials: 'include', headers: { Authorization: `Bearer ${token}` } });",
        "const selectors = { password: '#password' };",
        "const rules = { password: 'required|min:8' };",
        "const ACCESS_TOKEN_KEY = 'app_access_token';",
    ],
    ".env": ["DB_PASSWORD=", "API_KEY=changeme", "SECRET_KEY=${SECRET_KEY}", "PASSWORD_MIN=12"],
    "deploy.yaml": [
        "password: ${{ secrets.DB }}",
        "password:\n  type: string",
        "password: !vault abc1",
        "existingSecret: db-1",
        "password: The user's password",
    ],
    "login.html": ['<input type="password" name="user1" #password="ngModel">'],
    "package.json": ['{"js-tokens": "^4.0.0", "generate-password": "1.7.1"}'],
    "locales/de.json": ['{"password": "Kennwort"}'],
    "run.sh": ['PASSWORD="$1"', "PASSWORD=$(cat file)"],
    "Main.java": ["String password = request1;"],
}


def cases(table):
    return [(path, text) for path, texts in table.items() for text in texts]


@pytest.mark.parametrize(("path", "text"), cases(PLACES))
def test_a_secret_is_found_once_at_its_line(path, text):
    found = secrets_in(path, "\n" + text.replace("§", VALUE) + "\n")
    line = text[: text.index("§")].count("\n") + 2
    assert [(secret.value, secret.line) for secret in found] == [(VALUE, line)]
    assert found[0].confidence is not Confidence.LOW
    assert found[0].severity is Severity.HIGH


@pytest.mark.parametrize(("path", "text"), cases(QUIET))
def test_what_only_resembles_a_secret_is_quiet(path, text):
    assert secrets_in(path, text + "\n") == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('password = "admin"', "admin"),
        ('connect(password="password")', "password"),
        ('password = "correct horse battery"', "correct horse battery"),
        ('app.secret_key = "secret key"', "secret key"),
        ('SECRET_KEY = os.getenv("SECRET_KEY", "changeme")', "changeme"),
        ('SECRET_KEY = "your-key-change-in-production"', "your-key-change-in-production"),
        ('USERS = {\n "bob": "builder99", "role": "owner"}', "builder99"),
        ('users = [\n ("bob", "bob12@example.com", "TopSecret")]', "TopSecret"),
    ],
)
def test_a_weak_value_is_a_secret_all_the_same(text, value):
    assert counted_values("app.py", text) == [value]


def test_a_vague_name_needs_a_random_value():
    assert counted_values("app.py", f'key = "first-name"\ntoken = "{RANDOM}"') == [RANDOM]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tests/test_login.py", 'login(password="§")'),
        ("app.py", 'class TestingConfig:\n    SECRET_KEY = "§"'),
        ("app.py", 'FAKE_PASSWORD = "§"'),
        ("app.py", '# password = "§"'),
        ("app.py", '"""Connect to postgres://shop:§@db/shop."""'),
        (".env.example", "DB_PASSWORD=§"),
        ("README.md", "- **Password:** `§`"),
    ],
)
def test_a_value_in_a_test_or_an_example_is_advice(path, text):
    found = secrets_in(path, text.replace("§", VALUE))
    assert [(secret.value, secret.confidence) for secret in found] == [(VALUE, Confidence.LOW)]


@pytest.mark.parametrize("path", ["app.py", "notes.txt", "README.md", "tests/test_app.py"])
def test_an_issued_token_counts_wherever_it_is(path):
    (secret,) = secrets_in(path, f'api_key = "{GITHUB_TOKEN}"')
    assert (secret.kind, secret.value) == ("GitHub token", GITHUB_TOKEN)
    assert secret.severity is Severity.CRITICAL
    assert secret.confidence is not Confidence.LOW


def test_a_dummy_token_in_a_test_is_advice():
    (secret,) = secrets_in("tests/test_app.py", 'token = "ghp' + "_" + "abcdef" * 6 + '"')
    assert secret.confidence is Confidence.LOW


def test_a_private_key_spans_its_lines():
    (secret,) = secrets_in("deploy.pem", "\n".join([KEY_BEGIN, *KEY_LINES, KEY_END]))
    assert (secret.kind, secret.line, secret.end_line) == ("private key", 2, 4)
    assert secret.value.split() == KEY_LINES


def test_a_secret_travels_between_processes_and_never_prints_its_value():
    (secret,) = secrets_in("app.py", f'password = "{VALUE}"')
    assert pickle.loads(pickle.dumps(secret)) == secret
    assert VALUE not in repr(secret)


def test_a_passphrase_under_a_token_name_counts():
    value = "pickled-made-up-58-lanterns"
    assert counted_values("app.py", f'UPLOAD_TOKEN = "{value}"') == [value]
    assert counted_values("app.py", 'DESIGN_TOKEN = "color-border-strong-hover"') == []


def test_an_icon_in_a_stylesheet_is_no_secret():
    assert counted_values("icons.less", '@icon-user-secret: "\\f21b";') == []


def test_a_member_of_an_enumeration_may_spell_its_own_name():
    source = f'class Kind(StrEnum):\n    SECRET = "secret"\n    PASSWORD = "{VALUE}"\n'
    assert counted_values("app.py", source) == [VALUE]
