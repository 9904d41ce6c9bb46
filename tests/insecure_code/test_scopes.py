from tests.insecure_code.scanning import assert_as_marked


def test_a_declaration_in_a_block_or_a_callback_is_another_variable():
    code = """
        app.get("/", (req, res) => {
          const first = req.query.a;
          let second = "ls";
          { const first = "ls"; exec(first); }
          [1].forEach(() => { const second = req.query.b; });
          exec(first); // ! command-injection
          exec(second);
          if (res.locals.late) { second = req.query.c; }
          exec(second); // ! command-injection
        });
    """
    assert_as_marked({"app.js": code})


def test_an_inner_function_shares_the_variables_that_it_does_not_bind():
    code = """
        def view():
            shared = own = "ls"
            def read():
                nonlocal shared
                shared = own = request.args["a"]
            read()
            os.system(own)
            os.system(shared)  # ! command-injection
    """
    assert_as_marked({"app.py": code})


def test_javascript_is_folded_by_its_own_rules():
    code = """
        app.get("/", (req, res) => {
          if ("2" == 2) exec(req.query.a); // ! command-injection
          if (1 + "1" === "2") exec(req.query.b);
        });
    """
    assert_as_marked({"app.js": code})


def test_in_minified_code_only_outside_input_counts():
    padding = "".join(f"function f{n}(e){{return e+{n}}}" for n in range(300))
    code = (
        f'!function(){{{padding}function g(e){{return Function("return "+e)()}}\n'
        "function h(){eval(location.hash)}}(); // ! code-injection\n"
    )
    assert_as_marked({"bundle.js": code})
