"""The package's imports keep to the order in docs/design.md."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from support import ROOT

PACKAGE = "spacy_it_ctxtagger"
# From the top. The package's own `__init__` is "".
LAYERS = [
    "__main__", "cli", "evaluation", "training", "corpus", "sklearn", "jobs", "formats", "",
    "pipeline", "models", "engine", "pretrained", "files", "italian", "compiled", "errors",
]  # fmt: skip


def import_graph():
    """Map each module to those of ours that it imports, at its top or in a function."""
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
    return {module: imported & paths.keys() for module, imported in graph.items()}


def height(module):
    return -LAYERS.index([*module.split("."), ""][1])


def test_imports_point_down():
    edges = [(module, other) for module, others in import_graph().items() for other in others]
    assert len(edges) > 100
    assert [edge for edge in edges if height(edge[0]) < height(edge[1])] == []


def test_no_import_cycle():
    TopologicalSorter(import_graph()).prepare()
