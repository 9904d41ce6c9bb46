import pytest

from tests.vacuous_tests.judging import judge, rules_in_tests, script_suite, script_test

CHECK = "expect(total([1])).toBe(1);"
HOLLOW_BODIES = {
    "no-assertion": [
        "",
        "console.log(total([1]));",
        "console.assert(total([1]) === 1);",
        "total([1]) === 1;",
        "return total([1]) === 1;",
        "expect(total([1]));",
        "expect(total([1])).toBeDefined;",
        "expect(total([1])).to.equal;",
        "expect(total([1])).not;",
        "total([1]).should;",
        "await request(app).get('/');",
    ],
    "cannot-fail": [
        *(
            f"const got = total([1]);\n{check};"
            for check in [
                "expect(true).toBe(true)",
                "expect(1).not.toBe(2)",
                "expect(got).toEqual(got)",
                "expect(got).to.deep.equal(got)",
                "expect(true).to.be.true",
                "got.should.equal(got)",
                "expect(got === 1 || true).toBe(true)",
                "expect(got || !got).toBeTruthy()",
                "expect(got === 1).toBeDefined()",
                "expect([got]).toBeTruthy()",
                "expect({ got }).toBeDefined()",
                "expect(() => got).toBeDefined()",
                "expect(got.length).toBeGreaterThanOrEqual(0)",
                "expect(got.length).to.be.at.least(0)",
                "expect(got.length >= 0).toBe(true)",
                "expect(typeof got).toBe(typeof got)",
                "expect(typeof got).toBeTruthy()",
                "expect([got]).toContain(got)",
                "expect([true, false]).toContain(got === 1)",
                "expect(String(got)).toContain('')",
                "expect(total([2])).toBe(total([2]))",
                "assert(true)",
                "assert.ok(1, got)",
                "assert.strictEqual(got, got)",
                "assert.deepEqual({ got }, { got })",
            ]
        ),
        "const got = total([1]);\nif (got === 1) expect(got).toBe(1);",
        "const got = await load(1);\ngot.name = 'Ann';\nexpect(got.name).toBe('Ann');",
        "try { total(null); } catch (error) { expect(error).toBeDefined(); }",
        "total([1]);\nexpect(() => { throw new Error('no'); }).toThrow();",
    ],
    "forged-result": [
        "const reply = await request(app).get('/');\nreply.status = 200;\n"
        "expect(reply.status).toBe(200);",
    ],
    "hidden-failure": [
        f"try {{ {CHECK} }} catch {{}}",
        f"try {{ {CHECK} }} catch (error) {{ console.error(error); }}",
        f"await load(1).then(() => {{ {CHECK} }}).catch(() => {{}});",
        f"load(1).then(() => {{ {CHECK} }});",
        f"setTimeout(() => {{ {CHECK} }}, 10);",
        "expect(load(1)).rejects.toThrow('gone');",
        "[1, 2].forEach(async (id) => { expect(await load(id)).toBe(id); });",
    ],
    "never-runs": [
        f"return;\n{CHECK}",
        f"if (false) {{ {CHECK} }}",
        f"false && {CHECK}",
        f"for (const each of []) {{ {CHECK} }}",
        f"for (let i = 0; i < 0; i++) {{ {CHECK} }}",
        f"[].forEach(() => {{ {CHECK} }});",
        f"const look = () => {{ {CHECK} }};",
        f"function look() {{ {CHECK} }}",
    ],
    "wrong-subject": [
        "const add = (a, b) => a + b;\nexpect(add(1, 2)).toBe(3);",
        "const fake = jest.fn().mockReturnValue(3);\nexpect(fake()).toBe(3);",
        "const fake = vi.fn(() => 3);\nexpect(fake()).toBe(3);",
        "const spy = jest.fn();\nspy(total([1]));\nexpect(spy).toHaveBeenCalled();",
        "jest.spyOn(shop, 'total').mockReturnValue(3);\nexpect(shop.total([1])).toBe(3);",
        "sinon.stub(shop, 'total').returns(3);\nexpect(shop.total([1])).to.equal(3);",
        "vi.mocked(load).mockResolvedValue(3);\nexpect(await load(1)).toBe(3);",
    ],
    "weak-check": [
        "await load(1).catch((error) => expect(error.code).toBe(2));",
    ],
    "weak-check?": [
        "expect(total([1])).toBeDefined();",
        "expect(total([1])).not.toBeNull();",
        "expect(total([1])).to.be.a('number');",
        "expect(typeof total([1])).toBe('number');",
        "expect(() => total(null)).toThrow();",
        "await new Promise((resolve) => app.on('ready', resolve));",
    ],
}
SOUND_BODIES = [
    CHECK,
    "expect(total([1])).toMatchSnapshot();",
    "expect(total([1])).toBeUndefined();",
    "expect(total([1])).to.be.true;",
    "expect(total([1])).to.have.property('a').that.equals(1);",
    "total([1]).should.equal(1);",
    "expect.soft(total([1])).toBe(1);",
    "assert.equal(total([1]), 1);",
    "assert(total([1]) === 1, 'wrong');",
    "assert.throws(() => total(null), TypeError);",
    "await assert.rejects(load(1), /gone/);",
    "expect(() => total(null)).toThrow('prices');",
    "expect(() => total([])).not.toThrow();",
    "await expect(load(1)).rejects.toThrow('gone');",
    f"return load(1).then(() => {{ {CHECK} }});",
    "await request(app).get('/').expect(200);",
    "const spy = jest.fn();\ntotal({ spy });\nexpect(spy).toHaveBeenCalledTimes(1);",
    "const spy = jest.spyOn(shop, 'total');\nexpect(shop.total([1])).toBe(1);",
    "load.mockResolvedValue(3);\nexpect(total([1])).toBe(3);",
    "let count = 0;\napp.on('sale', () => count++);\ntotal([1]);\nexpect(count).toBe(1);",
    "const seen = [];\napp.on('sale', (sale) => seen.push(sale));\nexpect(seen).toEqual([1]);",
    "expect.assertions(1);\ntry { total(null); } catch (error) { expect(error.code).toBe(2); }",
    "try { total(null); throw new Error('accepted'); } catch (e) { expect(e.code).toBe(2); }",
    f"try {{ {CHECK} }} catch (error) {{ throw error; }}",
    "if (total([1]) !== 1) throw new Error('wrong');",
    f"look();\nfunction look() {{ {CHECK} }}",
    "render(app);\nscreen.getByText('Total');",
    "expect((await fetch('/total')).status).toBe(200);",
]
SUITES = [
    (f"const later = it.skip; later('a', () => {{ {CHECK} }});", ["skipped-test"]),
    (f"const spec = it; spec('a', () => {{ {CHECK} }});", []),
    (
        f"describe('b', () => {{ const it = test.skip; it('a', () => {{ {CHECK} }}); }});",
        ["skipped-test"],
    ),
    (f"xit('a', () => {{ {CHECK} }});", ["skipped-test"]),
    ("it.todo('a'); it('b');", ["skipped-test", "skipped-test"]),
    (f"describe.skip('a', () => {{ it('b', () => {{ {CHECK} }}); }});", ["skipped-test"]),
    (f"test('a', {{ skip: true }}, () => {{ {CHECK} }});", ["skipped-test"]),
    (f"test('a', {{ skip: isWindows }}, () => {{ {CHECK} }});", []),
    (f"it('a', function () {{ this.skip(); {CHECK} }});", ["skipped-test"]),
    (f"it.only('a', () => {{ {CHECK} }});\nit('b', () => {{ {CHECK} }});", ["never-runs"]),
    ("it.each([[1, 1]])('a', (a, b) => { expect(total([a])).toBe(b); });", []),
    ("it.each([[1, 1]])('a', (a, b) => { expect(a).toBe(b); });", ["wrong-subject"]),
    ("[1, 2].forEach((a) => it(`${a}`, () => { expect(total([a])).toBe(a); }));", []),
    ("test('a', (t) => { t.assert.strictEqual(total([1]), 1); });", []),
    ("test('a', (t) => { total([1]); t.assert.ok(true); });", ["cannot-fail"]),
    ("test('a', (t) => { t.plan(1); app.on('up', () => t.assert.ok(true)); });", []),
    ("test('a', async (t) => { await t.test('b', () => { total([1]); }); });", ["no-assertion"]),
    (f"it('a', (done) => {{ load(1).then(() => {{ {CHECK} done(); }}); }});", []),
    ("it('a', (done) => { request(app).get('/').expect(200, done); });", []),
    ("it('a', (done) => { total([1]); done(); });", ["no-assertion"]),
    (f"function look() {{ {CHECK} }}\nit('a', look);", []),
    (
        """
        describe("a", () => {
          let count = 0;
          beforeEach(() => { app.on("sale", () => { count += 1; }); });
          it("b", () => { expect(count).toBe(0); });
        });
        """,
        [],
    ),
    (
        """
        class Till { add(a, b) { return a + b; } }
        describe("a", () => {
          let till;
          beforeEach(() => { till = new Till(); });
          it("b", () => { expect(till.add(1, 2)).toBe(3); });
        });
        """,
        ["wrong-subject"],
    ),
]


@pytest.mark.parametrize(
    ("rule", "body"), [(rule, body) for rule, bodies in HOLLOW_BODIES.items() for body in bodies]
)
def test_a_hollow_test_is_named_for_its_fault(rule, body):
    assert rules_in_tests(script_test(body)) == [rule]


@pytest.mark.parametrize("body", SOUND_BODIES)
def test_a_sound_test_is_left_alone(body):
    assert rules_in_tests(script_test(body)) == []


@pytest.mark.parametrize(("suite", "rules"), SUITES)
def test_what_stands_around_a_test_counts(suite, rules):
    assert rules_in_tests(script_suite(suite)) == rules


def test_a_test_is_named_after_the_blocks_around_it():
    suite = f"describe('shop', () => {{\n  it('adds', () => {{ {CHECK} }});\n}});"
    (rated,) = judge(script_suite(suite)).details.tests
    assert (rated.name, rated.line, rated.strength) == ("shop › adds", 6, "effective")
