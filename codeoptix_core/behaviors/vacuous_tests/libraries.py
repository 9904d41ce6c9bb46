"""What is known of test libraries and of each language's built-ins, as data."""

import builtins
import re


def words_in(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Built-ins that the conditions reason about, and the operation that each stands for.
OPERATIONS = {name: name for name in words_in("len abs str bool int float type callable")} | {
    "repr": "repr",
    "String": "str",
    "JSON.stringify": "str",
    "Boolean": "bool",
    "Math.abs": "abs",
    "Array.isArray": "callable",
}
TIMERS = words_in("setTimeout setImmediate setInterval process.nextTick queueMicrotask")
PRINTERS = words_in("print pprint.pprint console.log console.info console.error console.assert")
# Results owe everything to the arguments. Listed by the first part of the name.
PURE = (
    TIMERS
    | frozenset(dir(builtins)) - words_in("open exec eval compile __import__ globals locals vars")
    | words_in(
        "math string textwrap decimal fractions operator itertools copy json re "
        "Array Boolean Date Error Infinity JSON Map Math NaN Number Object Promise RegExp Set "
        "String Symbol parseFloat parseInt structuredClone"
    )
)
# Using only these, a test has not reached the submitted code. Anything else from outside, such as
# an HTTP client, a browser or the file system, may be its way in.
NEUTRAL_IN_PYTHON = words_in(
    "abc asyncio collections contextlib dataclasses datetime enum functools hashlib io logging "
    "random sqlite3 sys tempfile threading time types typing uuid warnings pytest unittest mock "
    "hypothesis fastapi flask pydantic starlette"
)
NEUTRAL_IN_SCRIPTS = words_in(
    "console crypto events path process util assert chai expect jest sinon test vi vitest "
    "@jest/globals express supertest"
)
NEUTRAL_FIXTURES = words_in(
    "caplog capfd capsys mocker monkeypatch recwarn request subtests tmp_path tmpdir"
)
# Methods that leave their object as it was.
READERS = words_in("json get keys values items text decode lower upper strip")
MUTATORS = words_in("next setattr delattr Object.assign Object.defineProperty")
SEARCHES = words_in("startswith endswith startsWith endsWith includes")
STATEFUL = words_in("next hash")
COPIERS = words_in("copy.copy copy.deepcopy structuredClone")
LAZY = words_in("map filter")
ITERATORS = words_in("forEach map filter every some flatMap find items values keys entries")

MOCK_MAKERS = words_in(
    "Mock MagicMock AsyncMock NonCallableMock create_autospec patch object setattr fn spy spyOn "
    "stub fake method"
)
PATCHER = re.compile(r"(^|mock\.|mocker\.)patch(\.object)?$|^monkeypatch\.setattr$")
MOCK_MAKER = re.compile(
    rf"{PATCHER.pattern}|Mock$|create_autospec$|(jest|vi|mock|mocker|sinon|sandbox)\.\w+$"
)
CANS_RESULT = re.compile(
    r"mock(Return|Resolved|Rejected)Value|mockImplementation|returns$|resolves$"
)
RESTORERS = words_in("mockRestore mockReset restoreAllMocks restore stop stopall undo")
MOCK_ASSERTIONS = words_in(
    "assert_called assert_called_once assert_called_with assert_called_once_with assert_any_call "
    "assert_has_calls assert_not_called assert_awaited assert_awaited_once assert_awaited_with "
    "assert_awaited_once_with assert_any_await assert_has_awaits assert_not_awaited"
)
# A mock makes up any attribute that it is asked for, so these check nothing.
MISSPELT_MOCK_ASSERTION = re.compile(
    r"(was_|is_)?(called|awaited)_(once|with|twice|once_with)$|(was|not)_called$|assert(Not)?Called|has_calls$|any_call$"
    r"|as+e?r?e?t_?(was_|not_|is_)?cal+ed|assert_(any|has|not)_(call|await)|assert_awaited"
)

ASSERTION = re.compile(r"_*assert|fail(Unless|If)")
# A helper that cannot be read is taken at its word.
CHECKING_NAME = re.compile(r"_*(assert|expect|verify|check|ensure|should|must|compare|snapshot)")
CHECKING_METHOD = re.compile(r"(assert|expect|should)[_A-Z]")
ASSERT_OBJECTS = words_in("assert assert/strict strict should")
TEST_CONTEXT_ASSERTIONS = re.compile(
    r"(ok|true|false|truthy|falsy|is|not|same|equal|strict|deep|match|throws|rejects|fail|error)"
)
EXPECTING = re.compile(r"raises|warns|deprecated_call|assert(Raises|Warns|Logs|NoLogs)|RaisesGroup")
# These raise when what they look for is absent.
IMPLICIT_CHECK = re.compile(
    r"(get|find)(All)?By[A-Z]|waitFor(?!Timeout)|wait_for_(?!timeout|load)|until$|raise_for_status$"
    r"|(fn|re_)match_lines"
    r"|raises?_\w*(error|warning)$|check_(call|output|returncode)$|exec(File)?Sync$|benchmark$|expectTypeOf$|assert_?[tT]ype$"
)
CHECKING_FUNCTIONS = words_in("jsonschema.validate responses.RequestsMock")
SKIPS = words_in("skip skipTest xfail SkipTest todo")
EXITS = words_in("sys.exit os._exit exit quit process.exit")
BROAD_EXCEPTIONS = words_in("Exception BaseException")
# Chai asserts on reading a property, unless the property is one of these.
CHAI_LINKS_AND_METHODS = words_in(
    "to be been is that which and has have with at of same but does still also not deep nested own "
    "should equal equals eq eql include contain match throw property above below least most"
)
RESULT_CODES = words_in("status status_code statusCode returncode exit_code exitCode")
TEST_CONTEXTS = words_in("t ctx context")
DONE_CALLBACKS = words_in("done cb callback next testDone")
TEST_METHODS = words_in(
    "subTest addCleanup enterContext skipTest fail id settings timeout slow retries after before "
    "diagnostic log teardown"
)
PLAIN_DECORATORS = words_in("staticmethod classmethod contextmanager asynccontextmanager")
CHECKING_DECORATOR = re.compile(r"raises|check|compar|snapshot|benchmark|filterwarnings|timeout")
# Through these, a test may reach any of the code without naming it.
BLACK_BOXES = words_in(
    "subprocess execSync execFileSync spawn spawnSync execa pexpect runpy webdriver puppeteer cy "
    "goto AppTest"
)
INCIDENTAL_CALL = re.compile(
    r"locator|(get|find|query)_?(all_?)?by|query_?selector|find_element|wait|sleep|nth$|filter$"
    r"|set_?\w*timeout|debug$|info$|log$|skip|screenshot|importorskip|require$|subTest|filterwarnings",
    re.I,
)
# An assertion with any other name is somebody's own, and may look at more than its operands.
IS_STANDARD = re.compile(
    r"fail|assert_?(Not|not_)?(\w*[eE]quals?|True|False|Is|In$|Greater|Less|allclose|Regex|$)"
)
