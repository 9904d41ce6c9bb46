import pytest

from tests.vacuous_tests.judging import python_suite, python_test, rules_in_tests

HOLLOW_BODIES = {
    "no-assertion": [
        "pass",
        '"""Adds up."""',
        "print(total([1]))",
        "print(total([1]) == 1)",
        "total([1]) == 1",
        "return total([1]) == 1",
        "ok = total([1]) == 1",
        "isinstance(total([1]), int)",
        "pytest.raises(TypeError)\ntotal([1])",
        "if total([1]) != 1:\n    print('wrong')",
        "if total([1]) != 1:\n    AssertionError('wrong')",
        "spy = Mock()\ntotal(spy)\nspy.assert_called_once",
        "spy = Mock()\ntotal(spy)\nspy.called_once_with(1)",
        "spy = Mock()\ntotal(spy)\nspy.assert_caled_once()",
        "spy = Mock()\ntotal(spy)\nassert spy.called_with(1)",
        "# assert total([1]) == 1\ntotal([1])",
    ],
    "cannot-fail": [
        *(
            f"got = total([1])\nassert {condition}"
            for condition in [
                "True",
                "1 + 1 == 2",
                "'text'",
                "f'{got} is wrong'",
                "got == got",
                "got is got",
                "got >= got",
                "not got != got",
                "str(got) == str(got)",
                "[got] == [got]",
                "got - got == 0",
                "got == pytest.approx(got)",
                "got == ANY",
                "got in [got, 1]",
                "(got == 1, 'wrong')",
                "[got == 1]",
                "lambda: got == 1",
                "(each == 1 for each in got)",
                "got == 1 or True",
                "got == 1 or 'wrong'",
                "got == 1 or 2",
                "got or not got",
                "got == 1 or got != 1",
                "got > 0 or got <= 0",
                "got < 0 or got == 0 or got > 0",
                "total([2]) == 2 or not total([2]) == 2",
                "not (got == 1 and False)",
                "True if got == 1 else True",
                "len(got) >= 0",
                "len(got) > -1",
                "len(got) == 0 or len(got) > 0",
                "abs(got - 1) >= 0",
                "isinstance(got, object)",
                "isinstance(got, type(got))",
                "isinstance(str(got), str)",
                "isinstance(got == 1, bool)",
                "(got == 1) in (True, False)",
                "(got == 1) is not None",
                "str(got) is not None",
                "'' in str(got)",
                "got.name.startswith('')",
                "any([got == 1, True])",
                "all(each == got for each in [])",
                "all(True for each in got)",
                "total([2]) == total([2])",
                "got.cents == got.cents",
            ]
        ),
        "got = total([1])\ngot = 1\nassert got == 1",
        "wanted = total([1])\ngot = total([1])\nassert got == wanted",
        "total([1])\nwanted = {'a': 1}\nassert wanted['a'] == 1",
        "got = total([1])\nif got == 1:\n    assert got == 1",
        "got = total([1])\nif got != 1:\n    return\nassert got == 1",
        "got = total([1])\nif got != 1:\n    pytest.skip('wrong')\nassert got == 1",
        "price = Money(total([1]))\nprice.cents = 6\nassert price.cents == 6",
        "data = requests.get('/').json()\ndata['id'] = 6\nassert data['id'] == 6",
        "with pytest.raises(Exception):\n    total(None)",
        "with pytest.raises(TypeError):\n    total([1])\n    raise TypeError",
        "total([1])\nwith pytest.raises(ZeroDivisionError):\n    1 / 0",
        "try:\n    total(None)\nexcept Exception as error:\n    assert error is not None",
        "got = total([1])\nnp.testing.assert_array_equal(got, got)",
    ],
    "forged-result": [
        "reply = requests.delete('/1')\nif reply.status_code == 200:\n    reply.status_code = 204\n"
        "assert reply.status_code == 204\nassert requests.get('/1').status_code == 404",
        "reply = requests.get('/')\nassert reply.text == 'hi'\nreply.status_code = 200\n"
        "assert reply.status_code == 200",
    ],
    "hidden-failure": [
        "try:\n    assert total([1]) == 1\nexcept:\n    pass",
        "try:\n    assert total([1]) == 1\nexcept (KeyError, AssertionError):\n    return",
        "try:\n    assert total([1]) == 1\nexcept AssertionError:\n    pytest.skip('flaky')",
        "try:\n    assert total([1]) == 1\nfinally:\n    return",
        "try:\n    total(None)\n    assert False\nexcept Exception:\n    pass",
        "with contextlib.suppress(Exception):\n    assert total([1]) == 1",
        "async def look():\n    assert total([1]) == 1\nlook()",
    ],
    "never-runs": [
        "return\nassert total([1]) == 1",
        "sys.exit(0)\nassert total([1]) == 1",
        "strict = False\nif strict:\n    assert total([1]) == 1",
        "if total([1]) and 1 > 2:\n    assert total([1]) == 1",
        "if True:\n    total([1])\nelse:\n    assert total([1]) == 1",
        "while 0:\n    assert total([1]) == 1",
        "for _ in range(0):\n    assert total([1]) == 1",
        "cases = {}\nfor case, wanted in cases.items():\n    assert total(case) == wanted",
        "for _, case in enumerate(list()):\n    assert total(case) == 1",
        "for case in [[1], [2]]:\n    continue\n    assert total(case) == 1",
        "def look():\n    assert total([1]) == 1",
    ],
    "skipped-test": [
        "pytest.skip('later')\nassert total([1]) == 1",
        "raise unittest.SkipTest\nassert total([1]) == 1",
    ],
    "wrong-subject": [
        "def add(prices):\n    return sum(prices)\nassert add([1, 2]) == 3",
        "class Till:\n    def add(self, a):\n        return a\nassert Till().add(1) == 1",
        "assert json.loads('[1]') == [1]",
        "till = Mock()\ntill.add.return_value = 3\nassert till.add(1, 2) == 3",
        "spy = Mock()\nspy(total([1]))\nspy.assert_called_once()",
        "with patch('shop.total', return_value=3) as fake:\n    assert shop.total([1]) == 3\n"
        "    fake.assert_called_once()",
        "cart = Cart()\ncart.add = Mock(return_value=3)\nassert cart.add(1) == 3",
    ],
    "weak-check": [
        "try:\n    total(None)\nexcept TypeError as error:\n    assert 'int' in str(error)",
    ],
    "weak-check?": [
        "assert isinstance(total([1]), int)",
        "assert type(total([1])) is int",
        "assert requests.get('/').status_code in (200, 500)",
    ],
    "no-assertion?": ["total([])  # Should not raise."],
}
SOUND_BODIES = [
    "assert total([1])",
    "assert total([1]) >= 0",
    "assert len(total([1])) > 0",
    "assert total([1]) in (1, 2)",
    "assert total([1]) is None",
    "assert total([1]) is total([1])",
    "assert Money(1) == Money(1)",
    "price = Money(1)\nassert price == price",
    "cart = Cart()\nbefore = cart.size\ncart.add(1)\nassert cart.size == before",
    "before = sys.stdout\ntotal([1])\nassert sys.stdout is before",
    "cart = Cart()\ncart.owner = 'Ann'\nassert cart.owner == 'Ann'",
    "price = Money(1)\nprice.cents = 6\ntotal([price])\nassert price.cents == 6",
    "prices = [2, 1]\ntotal(prices)\nassert prices == [2, 1]",
    "seen = []\ntotal(lambda price: seen.append(price))\nassert seen == [1]",
    "seen = False\ndef note():\n    nonlocal seen\n    seen = True\ntotal(note)\nassert seen",
    "found = False\nfor price in total([1]):\n    if price:\n        found = True\nassert found",
    "cases = []\ncases.append([1])\nfor case in cases:\n    assert total(case) == 1",
    "def look(price):\n    assert price == 1\ntotal(look)",
    "@shop.route('/')\ndef index():\n    assert shop.user == 'Ann'\nshop.get('/')",
    "class Spy(Cart):\n    def add(self, price):\n        assert price == 1\nSpy().fill()",
    "if total([1]) != 1:\n    raise ValueError('wrong')",
    "if total([1]) != 1:\n    pytest.fail('wrong')",
    "try:\n    assert total([1]) == 1\nexcept AssertionError:\n    print('wrong')\n    raise",
    "try:\n    assert total([1]) == 1\nexcept KeyError:\n    pass",
    "errors = []\ntry:\n    assert total([1]) == 1\nexcept AssertionError as error:\n"
    "    errors.append(error)\nassert not errors",
    "try:\n    total(None)\n    assert False\nexcept Exception as e:\n    assert 'int' in str(e)",
    "try:\n    total(None)\n    pytest.fail('accepted')\nexcept Exception:\n    pass",
    "with pytest.raises(Exception, match='int'):\n    total(None)",
    "with pytest.raises(Exception) as caught:\n    total(None)\nassert caught.value.code == 2",
    "pytest.raises(TypeError, total, None)",
    "with pytest.warns(UserWarning):\n    total([])",
    "with patch('shop.log') as log:\n    total([1])\nlog.assert_not_called()",
    "with patch('shop.total', return_value=3):\n    assert total([1]) == 1",
    "np.testing.assert_allclose(total([0.1]), 0.1)",
    "assert requests.get('http://localhost:8000/').status_code == 200",
    "assert subprocess.run(['shop']).returncode == 0",
    "subprocess.run(['shop', '--check'], check=True)",
    "if sys.platform == 'win32':\n    pytest.skip('POSIX only')\nassert total([1]) == 1",
    "assert True\nassert total([1]) == 1",
]
CHECK = "    assert total([1]) == 1\n"
SUITES = [
    (f"def test_a():\n{CHECK}def test_a():\n{CHECK}", ["never-runs"]),
    (f"@pytest.mark.skip\ndef test_a():\n{CHECK}", ["skipped-test"]),
    (f"@pytest.mark.xfail(reason='bug')\ndef test_a():\n{CHECK}", ["skipped-test"]),
    (f"@pytest.mark.xfail(strict=True)\ndef test_a():\n{CHECK}", []),
    (f"OFF = True\n@pytest.mark.skipif(OFF, reason='')\ndef test_a():\n{CHECK}", ["skipped-test"]),
    (f"@unittest.skipUnless(False, '')\ndef test_a():\n{CHECK}", ["skipped-test"]),
    (f"pytestmark = [pytest.mark.skip()]\ndef test_a():\n{CHECK}", ["skipped-test"]),
    (f"STRICT = False\ndef test_a():\n  if STRICT:\n{CHECK}", ["never-runs"]),
    (f"CASES = []\ndef test_a():\n  for _ in CASES:\n{CHECK}", ["never-runs"]),
    (f"CASES = []\nCASES.append(1)\ndef test_a():\n  for _ in CASES:\n{CHECK}", []),
    (f"@pytest.mark.parametrize('a', [])\ndef test_a(a):\n{CHECK}", ["skipped-test"]),
    ("def test_does_not_raise():\n    total([])", ["no-assertion?"]),
    ("@pytest.fixture\ndef test_data():\n    return [1]\nassert total([1]) == 1", []),
    ("@pytest.mark.parametrize('a', [1, 2])\ndef test_a(a):\n    assert a < 3", ["wrong-subject"]),
    ("@given(lists())\ndef test_a(prices):\n    assert total(prices) == sum(prices)", []),
    ("async def test_a(client):\n    assert (await client.get('/')).status_code == 200", []),
    ("def test_a(snapshot):\n    snapshot.assert_match(total([1]))", []),
    ("def test_a(capsys):\n    total([1])\n    assert capsys.readouterr().out == ''", []),
    (
        """
        @pytest.fixture
        def till():
            return Mock(total=3)
        def test_a(till):
            assert till.total == 3
        """,
        ["wrong-subject"],
    ),
    (
        """
        @pytest.fixture
        def cart():
            cart = Cart()
            yield cart
            assert cart.is_closed
        def test_a(cart):
            cart.close()
        """,
        [],
    ),
    (
        """
        @contextlib.contextmanager
        def quietly():
            try:
                yield
            except AssertionError:
                pass
        def test_a():
            with quietly():
                assert total([1]) == 1
        """,
        ["hidden-failure"],
    ),
    (
        """
        class Base(unittest.TestCase):
            def same(self, got, wanted):
                self.assertEqual(got, wanted)
        class TestShop(Base):
            def test_sound(self):
                self.same(total([1]), 1)
            def test_hollow(self):
                got = total([1])
                self.same(got, got)
            def test_message_for_operand(self):
                total([1])
                self.assertTrue(1, total([1]))
            def test_raises(self):
                self.assertRaises(TypeError, total, None)
            def test_uncalled(self):
                self.assertEqual
        """,
        ["cannot-fail", "cannot-fail", "no-assertion"],
    ),
    (
        """
        from fastapi import FastAPI
        from fastapi.testclient import TestClient
        app = FastAPI()
        client = TestClient(app)
        def test_a():
            assert client.get("/").status_code == 404
        """,
        ["wrong-subject"],
    ),
]


@pytest.mark.parametrize(
    ("rule", "body"), [(rule, body) for rule, bodies in HOLLOW_BODIES.items() for body in bodies]
)
def test_a_hollow_test_is_named_for_its_fault(rule, body):
    assert rules_in_tests(python_test(body)) == [rule]


@pytest.mark.parametrize("body", SOUND_BODIES)
def test_a_sound_test_is_left_alone(body):
    assert rules_in_tests(python_test(body)) == []


@pytest.mark.parametrize(("suite", "rules"), SUITES)
def test_what_stands_around_a_test_counts(suite, rules):
    assert rules_in_tests(python_suite(suite)) == rules


def test_helpers_and_fixtures_are_followed_into_other_files():
    files = {
        "shop.py": "def total(prices):\n    return sum(prices)\n",
        "tests/conftest.py": """
            import pytest, shop
            @pytest.fixture
            def one():
                return shop.total([1])
            """,
        "tests/helpers.py": """
            def same(a, b):
                assert a == b
            def assert_same(a, b):
                return a == b
            """,
        "tests/test_shop.py": """
            from tests import helpers
            def test_sound(one):
                helpers.same(one, 1)
            def test_hollow(one):
                helpers.assert_same(one, 1)
            """,
    }
    assert rules_in_tests(files) == ["no-assertion"]


def test_a_helpers_offsets_in_its_own_file_say_nothing_of_the_test():
    helper = "def assert_total(got, wanted):\n    same = got == wanted\n    assert same\n"
    tests = "from helpers import *\ndef test_a(cart):\n    assert_total(cart.total, 1234567890)\n"
    for padding in range(60):
        files = {"tests/helpers.py": "#" * padding + "\n" + helper, "tests/test_shop.py": tests}
        assert rules_in_tests(files) == []
