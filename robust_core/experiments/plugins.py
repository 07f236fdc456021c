"""Load a file of the user's own methods and attacks. Only the command calls this, on a path that its user typed."""

import importlib.util
import inspect
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path

import cloudpickle

from robust_core._common.errors import InputError
from robust_core._common.functions import blaming
from robust_core.estimators import METHODS, as_method
from robust_core.experiments.evaluation import CONTENDERS
from robust_core.simulation import ATTACKS, as_attack

PLUGGED_METHODS: dict[str, Path] = {}  # each name, and its file
PLUGGED_ATTACKS: dict[str, Path] = {}


def load_plugin(path: Path) -> tuple[list[str], list[str]]:
    """Register the file's public functions, and return the names of the methods and of the attacks.

    A function with one required argument is a method, and one with four is an attack.
    """
    loader = SourceFileLoader(f"robust_rank_plugin_{len(sys.modules)}", str(path))
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(loader.name, loader, origin=str(path)))
    module.__file__, sys.modules[loader.name] = str(path), module
    with blaming("plug-in", path.name):
        exec(loader.source_to_code(loader.get_data(loader.path), loader.path), vars(module))
    cloudpickle.register_pickle_by_value(module)  # the workers cannot import it

    methods, attacks = [], []
    for name, function in vars(module).items():
        if name.startswith("_") or not inspect.isfunction(function) or function.__module__ != loader.name:
            continue
        parameters = inspect.signature(function).parameters.values()
        required = sum(each.default is each.empty and each.kind < each.VAR_POSITIONAL for each in parameters)
        if name in {1: CONTENDERS, 4: ATTACKS}.get(required, ()):
            raise InputError(f"{path.name} defines {name!r}, but that name is taken. Rename the function.")
        function.__name__ = name
        if required == 1:
            METHODS[name], PLUGGED_METHODS[name] = as_method(function), path
            methods.append(name)
        elif required == 4:
            ATTACKS[name], PLUGGED_ATTACKS[name] = as_attack(function), path
            attacks.append(name)
    if not methods and not attacks:
        raise InputError(f"{path.name} defines no method(data) and no attack(honest, truth, gamma, rng).")
    return methods, attacks
