"""The package as users get it: built, installed elsewhere, and trained into a pipeline."""

import os
import shutil
import subprocess
import zipfile

import pytest
from support import ROOT, SENTENCE, SENTENCE_TAGS, TOY, python

from spacy_it_ctxtagger.errors import MissingExtraError, import_extra

USE = f"""
import spacy, sys
spacy.blank("en").add_pipe("tagger")
nlp = spacy.blank("it")
assert "numba" not in sys.modules
nlp.add_pipe("ctx_tagger")
print(*[token.tag_ for token in nlp({SENTENCE!r})])
ours = [name for name in sys.modules if name.startswith("spacy_it_ctxtagger.")]
layers = {{name.split(".")[1] for name in ours}}
assert layers.isdisjoint(["training", "evaluation", "cli"])
print(sys.modules["spacy_it_ctxtagger"].__file__)
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository with the project's files as they are now."""
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    folder = tmp_path_factory.mktemp("checkout")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        subprocess.run([*git, *command], check=True)
    return folder


def install(source, target):
    python("-m", "pip", "install", "--no-deps", "--target", target, source)
    return os.environ | {"PYTHONPATH": str(target)}


def assert_tags(environment, target):
    tags, location = (
        python("-c", USE, env=environment, cwd=target.parent).stdout.decode().splitlines()
    )
    assert tags.split() == SENTENCE_TAGS
    assert location.startswith(str(target))


def test_wheel_works_where_nothing_is_writable(checkout, tmp_path):
    python("-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, checkout)
    [wheel] = tmp_path.glob("*.whl")
    assert wheel.stat().st_size <= 25_000_000
    names = {name.rpartition("/")[2] for name in zipfile.ZipFile(wheel).namelist()}
    assert {"MODEL_CARD.md", "LICENSE", "ctx_ner.bin", "meta.json", "report.html"} <= names
    target = tmp_path / "site"
    environment = install(wheel, target)
    # A file in a folder's place stops root from writing too, as permissions do not.
    for cache in list(target.rglob("__pycache__")):
        shutil.rmtree(cache)
        cache.touch()
    environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(wheel))
    assert_tags(environment, target)
    assert not list(tmp_path.rglob("*.nbi"))


def test_git_url(checkout, tmp_path):
    target = tmp_path / "site"
    assert_tags(install(f"git+{checkout.as_uri()}", target), target)


def test_project_goes_from_treebanks_to_an_installable_pipeline(checkout, tmp_path):
    pytest.importorskip("build")
    project = shutil.copytree(checkout, tmp_path / "project")
    treebanks = tmp_path / "my treebanks"
    treebanks.mkdir()
    for name in ("isdt", "postwita", "markit", "twittiro", "parlamint"):
        for part in ("train", "dev", "test"):
            shutil.copy(TOY, treebanks / f"it_{name}-ud-{part}.conllu")
    variables = ["--vars.treebanks", treebanks, "--vars.steps", 200, "--vars.generated", 20]
    for file in sorted((project / "written").glob("*.txt")):
        file.write_bytes(b"\n".join(file.read_bytes().splitlines()[:20]))
    python("-m", "spacy", "project", "run", "all", project, *variables)
    assert "<polyline" in (project / "metrics/tagger.html").read_text(encoding="utf-8")
    [wheel] = project.glob("packages/*/dist/*.whl")
    use = "import spacy; nlp = spacy.load('it_ctxtagger'); m = nlp.meta; "
    use += "doc = nlp('Il gatto dorme sul divano della nonna.'); "
    use += "print(doc[3].lemma_, m['license'], *m['requirements'])"
    output = python("-c", use, env=install(wheel, tmp_path / "site")).stdout.decode()
    assert output.replace("_", "-").startswith("su il CC BY-NC-SA 4.0 ")
    assert "spacy-it-ctxtagger" in output.replace("_", "-")


def test_a_missing_extra_is_named():
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[torch\]"'):
        import_extra("not_installed_anywhere", "torch")
