"""The manual stays short, its examples and notebooks run, and what it names exists."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tools.jupyter import notebook_environment
from tools.server import HOST_KEY

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), ROOT / "data" / "README.md", *ROOT.glob("docs/*/*.md")])
NOTEBOOKS = sorted((ROOT / "dashboards").glob("*.ipynb"))
WORD_LIMITS = {"README.md": 700, "docs/hosting": 3_000, "docs/analysis docs/developing": 20_000}
# The host's guide also names buttons of Windows, macOS and Linux, and its own other language.
OTHERS_LABELS = re.compile(
    r"\[.*|Windows installer.*|More info|Run anyway|System Settings|Privacy & Security|Open Anyway"
    r"|Run as a Program|Další informace|Přesto spustit|Nastavení systému|Soukromí a zabezpečení"
    r"|Spustit jako program|Zasvěcenec|Zasvěcenci|Rozvratu|Česky|\+30 s"
)


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.slow
@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, request, monkeypatch):
    script = "\n".join(examples(page))
    if "localhost:5006" in script:
        port = request.getfixturevalue("server").port
        script = script.replace("localhost:5006", f"127.0.0.1:{port}")
        monkeypatch.setenv("HIDDENROLES_HOST_KEY", HOST_KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
    command = [sys.executable, "-c", script]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert ended.returncode == 0, ended.stderr


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_runs_from_top_to_bottom(path, tmp_path, monkeypatch):
    for name, value in notebook_environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": path.parent}}).execute()
    assert sum(bool(cell.get("outputs")) for cell in notebook.cells) >= 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_named_files_exist(page):
    text = page.read_text("utf-8")
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), anchor
    for name in re.findall(r"`((?:tests|tools|benchmarks|docs|dashboards)/[\w/.]+)", text):
        assert (ROOT / name).exists(), name


@pytest.mark.parametrize("folder", ["hiddenroles", "launchers", "dashboards", "tools", "examples"])
def test_the_pages_that_code_names_exist(folder):
    kinds = {".py", ".ipynb", ".html", ".js", ".txt", ".sh", ".bat", ".command", ".md"}
    for path in (ROOT / folder).rglob("*"):
        if path.suffix in kinds:
            for name in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text("utf-8")):
                assert (ROOT / name).exists(), path


def test_every_page_and_picture_is_linked():
    linked = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    }
    assert {*ROOT.glob("docs/*/*.md"), *ROOT.glob("docs/**/*.png")} - linked == set()


@pytest.mark.parametrize(("places", "limit"), WORD_LIMITS.items())
def test_the_manual_stays_short(places, limit):
    pages = [
        page
        for page in PAGES
        if page.relative_to(ROOT).as_posix().startswith(tuple(places.split()))
    ]
    assert 0 < sum(len(page.read_text("utf-8").split()) for page in pages) <= limit


@pytest.mark.parametrize(("name", "field"), [("README.md", "msgid"), ("cs.md", "msgstr")])
def test_the_hosts_guide_names_buttons_as_the_screens_do(name, field):
    catalogues = "".join(path.read_text("utf-8") for path in ROOT.glob("hiddenroles/**/cs.po"))
    guide = " ".join((ROOT / "docs" / "hosting" / name).read_text("utf-8").split())
    labels = [
        label for label in re.findall(r"\*\*(.+?)\*\*", guide) if not OTHERS_LABELS.fullmatch(label)
    ]
    assert labels
    assert [label for label in labels if f'{field} "{label}' not in catalogues] == []
