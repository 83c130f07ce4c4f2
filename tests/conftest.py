import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings
from typer.testing import CliRunner

from spacy_lexsem.cli import app

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
DATA = os.environ.get("LEXSEM_DATA")
if DATA:
    os.environ["NLTK_DATA"] = str(Path(DATA, "nltk_data").resolve())

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def missing(reason):
    """Users may lack corpora and spaCy's pipelines; CI may not."""
    (pytest.fail if os.environ.get("LEXSEM_REQUIRE_ALL") else pytest.skip)(reason)


def tagger_pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sense_tagger", config=config)
    return nlp


def answers(doc):
    return [(token.text, token._.sense, token._.sense_scores) for token in doc]


def token(doc, text):
    return next(token for token in doc if token.text == text)


def lexsem(*arguments, **options):
    """Run a command in this process. Errors are raised, not printed."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == 0, result.output
    return result


def run(*command, ok=True, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert (result.returncode == 0) == ok, result.stdout + result.stderr
    return result


def python(*arguments, **options):
    return run(sys.executable, *arguments, **options)


@pytest.fixture(scope="session")
def nlp():
    return tagger_pipeline()


@pytest.fixture(scope="session")
def data():
    if not DATA:
        missing("needs the corpora: run `spacy project assets` and set LEXSEM_DATA=assets")
    return Path(DATA).resolve()


@pytest.fixture
def without_wordnet(tmp_path):
    """The environment of a user who has downloaded nothing."""
    return {**os.environ, "HOME": str(tmp_path), "NLTK_DATA": str(tmp_path / "nltk_data")}
