"""The folder that holds app.py, pages/, sample_data/ and .streamlit/."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package (see pyproject.toml), and a checkout beside it.
HOME = _PACKAGE / "home" if (_PACKAGE / "home").is_dir() else _PACKAGE.parent
APP = HOME / "app.py"
SAMPLES = HOME / "sample_data"
SECRETS = HOME / ".streamlit" / "secrets.toml"
