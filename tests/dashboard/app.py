"""Runs a page without a browser."""

from pathlib import Path

from streamlit.testing.v1 import AppTest


def open_page(name, **selection):
    app = AppTest.from_file(str(Path(__file__).parents[2] / "app.py"), default_timeout=120)
    if name != "overview":
        app.switch_page(f"pages/{name}.py")
    app.query_params.update({key: str(value) for key, value in selection.items()})
    return rerun(app)


def rerun(app):
    app = app.run()
    assert not app.exception
    return app


def press(app, label):
    return rerun(next(button for button in app.button if button.label == label).click())


def words(app):
    kinds = (app.subheader, app.markdown, app.caption, app.text, app.info)
    return "\n".join(element.value for kind in kinds for element in kind)
