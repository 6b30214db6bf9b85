"""The package's imports keep to the order in docs/design.md, and are all declared."""

import ast
import configparser
import re
import sys
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from importlib.util import resolve_name

from support import ROOT

PACKAGE = "spacy_it_ctxtagger"
# From the top. The package's own `__init__` is "".
LAYERS = [
    "__main__", "cli", "evaluation", "training", "corpus", "sklearn", "jobs", "formats", "",
    "pipeline", "models", "engine", "pretrained", "files", "italian", "compiled", "errors",
]  # fmt: skip


def import_graph():
    """Map each module to those that it imports, at its top or in a function."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / PACKAGE).rglob("*.py")
    }
    graph = {module: set() for module in paths}
    for module, path in paths.items():
        package = ".".join(path.parent.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), package)
                names = (f"{source}.{alias.name}" for alias in node.names)
                graph[module] |= {name if name in paths else source for name in names}
    return graph


def height(module):
    return -LAYERS.index([*module.split("."), ""][1])


def test_imports_point_down():
    graph = import_graph()
    edges = [(module, other) for module in graph for other in graph[module] if other in graph]
    assert len(edges) > 100
    assert [edge for edge in edges if height(edge[0]) < height(edge[1])] == []


def test_no_import_cycle():
    TopologicalSorter(import_graph()).prepare()


def test_every_library_is_a_requirement_or_in_an_extra():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    lists = [setup["options"]["install_requires"], *setup["options.extras_require"].values()]
    declared = set(re.findall(r"^[\w.-]+", "\n".join(lists), re.MULTILINE))
    imported = {name.split(".")[0] for names in import_graph().values() for name in names}
    libraries = imported - sys.stdlib_module_names - {PACKAGE}
    owners = packages_distributions()
    names = {owners.get(name, [name])[0].lower().replace("_", "-") for name in libraries}
    assert "numba" in names
    assert names - declared == set()
