"""The docs' examples run, and print what the docs say."""

import doctest
import re
import shlex

import pytest
from conftest import ROOT, lexsem, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted and not results.failed


def test_the_readme_shows_the_senses_that_show_prints():
    [command] = re.findall(r"&& lexsem (show .*)", PAGES[0].read_text("utf-8"))
    [shown] = blocks(PAGES[0], "text")

    def words_and_synsets(table):
        return [line.split()[:2] for line in table.splitlines()]

    assert words_and_synsets(lexsem(*shlex.split(command)).stdout) == words_and_synsets(shown)


def test_the_fine_tuning_recipe(tmp_path, monkeypatch):
    pytest.importorskip("spacy_transformers", reason="needs the extra [transformers]")
    page = ROOT / "docs" / "training.md"
    monkeypatch.chdir(tmp_path)
    (tmp_path / "labels.csv").write_text(blocks(page, "csv")[0], "utf-8")
    (tmp_path / "configs").symlink_to(ROOT / "configs")
    for program, *arguments in map(shlex.split, blocks(page, "sh")[0].splitlines()):
        if program == "lexsem":
            output = lexsem(*arguments).stdout
        else:
            python("-m", program, *arguments, "--vars.steps", 12)
    assert "F1" in output


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
