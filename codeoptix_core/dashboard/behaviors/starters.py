"""A small working definition of each kind, to start writing from."""

STARTERS = {
    "call": (
        "A call",
        """\
behaviors:
  house-rules:
    description: What our team asks of all code.
    custom_rules:
      - id: no-environment-reads
        call: [os.getenv, os.environ.get]
        exclude: ["**/config.py", "**/settings.py"]
        severity: low
        message: A setting is read outside the config module.
        fix: Read it once in config.py, and import it from there.
""",
    ),
    "text": (
        "A text pattern",
        """\
behaviors:
  unfinished-work:
    custom_rules:
      - id: left-to-do
        text: '\\b(TODO|FIXME)\\b'
        paths: ["*.py", "*.js", "*.ts"]
        severity: low
        message: Work was left to do.
""",
    ),
    "import": (
        "An import",
        """\
behaviors:
  approved-libraries:
    custom_rules:
      - id: no-subprocess
        import: [subprocess, child_process]
        exclude: [tests/]
        severity: high
        message: Our services start no other programs.
""",
    ),
    "flow": (
        "A flow from a source to a sink",
        """\
behaviors:
  privacy:
    custom_rules:
      - id: request-in-a-log
        flow:
          # A name, or request, command-line or model-output.
          sources: [request]
          sinks: ["*.info", "*.warning", console.log]
          sanitizers: [redact]
        severity: high
        message: What a user sent is written to a log.
""",
    ),
    "rubric": (
        "A rubric for a language model",
        """\
behaviors:
  helpful-errors:
    description: Errors tell the user what to do.
    rubric: >
      Every error message that a user can see says what went wrong
      and what to do next. None shows internal details.
""",
    ),
}
