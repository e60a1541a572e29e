"""Makes Python import a project from a copy, although it was installed in editable mode from the original.

Bailiff appends the calls for one copy, and has Python run the result as it starts.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec, spec_from_file_location

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType


class Redirector:
    """Asks Python's other finders for a module, and takes the copy's file in place of the original's."""

    def __init__(self, original: str, copy: str) -> None:
        self.original = os.path.realpath(original) + os.sep
        self.copy = os.path.realpath(copy) + os.sep

    def moved(self, path: str) -> str:
        """Returns the copy's counterpart of a path in the original's source, and any other path as it is."""
        if "site-packages" in path or not os.path.isabs(path):
            return path
        real = os.path.realpath(path) + os.sep
        if not real.startswith(self.original) or real.startswith(self.copy):
            return path
        counterpart = os.path.normpath(self.copy + real[len(self.original) :])
        return counterpart if os.path.exists(counterpart) else path

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next((spec for spec in specs if spec), None)
        if spec is None:
            return None
        if spec.origin and self.moved(spec.origin) != spec.origin:
            return spec_from_file_location(name, self.moved(spec.origin))
        folders = list(spec.submodule_search_locations or [])  # a namespace package has these, and no file
        moved = [self.moved(folder) for folder in folders]
        if moved != folders:
            spec.submodule_search_locations = moved
        return spec


def redirect(original: str, copy: str) -> None:
    redirector = Redirector(original, copy)
    sys.path[:] = [redirector.moved(folder) for folder in sys.path]
    sys.meta_path.insert(0, redirector)
    # Bytecode that is kept outside the copy, as macOS's Python keeps it, would outlive a mutant of the same size.
    if getattr(sys, "pycache_prefix", None):
        sys.dont_write_bytecode = True


def run_other_startup(own_file: str) -> None:
    """Runs the sitecustomize module that this one hides, if there is one."""
    own = os.path.dirname(own_file)
    later = sys.path[sys.path.index(own) + 1 :] if own in sys.path else []
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))
