"""The built package, installed outside the checkout as a user would."""

import zipfile

import pytest
from conftest import ROOT, missing, python, run

SENTENCE = "She sat on the bank of the river."
MEGABYTE = 10**6


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    python("-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def scripts(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("venv")
    python("-m", "venv", folder)
    scripts = next(folder.glob("*/activate")).parent
    run(scripts / "pip", "install", "--no-compile", wheel, cwd=folder)
    return scripts


def test_sizes(wheel):
    files = zipfile.ZipFile(wheel).infolist()
    assert wheel.stat().st_size < 95 * MEGABYTE
    assert max(file.file_size for file in files) <= 45 * MEGABYTE
    assert sum(f.file_size for f in files if "/pretrained/" in f.filename) <= 65 * MEGABYTE


def test_the_wheel_does_the_main_job_without_torch(scripts, tmp_path, without_wordnet):
    assert "torch" not in run(scripts / "pip", "list").stdout
    options = {"cwd": tmp_path, "env": without_wordnet}
    assert "bank.n.01" in run(scripts / "lexsem", "show", SENTENCE, **options).stdout
    refusal = run(scripts / "lexsem", "export", "a", "-o", "b", ok=False, **options)
    assert "[transformers]" in refusal.stderr


def test_an_install_from_a_git_url(scripts, tmp_path, without_wordnet):
    if not (ROOT / ".git").exists():
        missing("needs a git clone")
    url = f"git+{ROOT.as_uri()}"
    run(scripts / "pip", "install", "--force-reinstall", "--no-deps", url, cwd=tmp_path)
    shown = run(scripts / "lexsem", "show", SENTENCE, cwd=tmp_path, env=without_wordnet)
    assert "bank.n.01" in shown.stdout
