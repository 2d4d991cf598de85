import re
import subprocess
import sys
from pathlib import Path

import pytest

from bedside.settings import Settings
from docs import make_reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("models/**/*.md"))]


def test_the_reference_is_what_the_code_gives():
    assert make_reference.PAGE.read_text("utf-8") == make_reference.page(), "run docs/make_reference.py"


def test_every_command_and_setting_is_explained():
    assert [name for name, command in make_reference.commands() if not command.help] == []
    assert [name for name, field in Settings.model_fields.items() if not field.description] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


def test_help_loads_no_heavy_library():
    script = "import sys, bedside.cli; bedside.cli.build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "fastapi", "spacy", "onnxruntime", "pydantic"} & set(loaded)
