"""Load a file of the user's own methods and attacks. Only the command calls this, on a path that its user typed."""

import __future__

import inspect
import sys
from pathlib import Path
from types import ModuleType

import cloudpickle

from robust_core._common.errors import InputError
from robust_core._common.functions import blaming, parameters_of
from robust_core.estimators import METHODS, as_method
from robust_core.experiments.evaluation import CONTENDERS
from robust_core.simulation import ATTACKS, as_attack

PLUGGED_METHODS: dict[str, Path] = {}  # each name, and its file
PLUGGED_ATTACKS: dict[str, Path] = {}


def load_plugin(path: Path) -> tuple[list[str], list[str]]:
    """Register the file's public functions, and return the names of the methods and of the attacks.

    A function with one required argument is a method, and one with four is an attack.
    """
    module = ModuleType(f"robust_rank_plugin_{len(sys.modules)}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    with blaming("plug-in", path.name):
        # cloudpickle would evaluate annotations, which may name what only a type checker imports.
        as_text = __future__.annotations.compiler_flag
        exec(compile(path.read_bytes(), str(path), "exec", as_text, dont_inherit=True), vars(module))
    cloudpickle.register_pickle_by_value(module)  # the workers cannot import it

    methods, attacks = [], []
    for name, function in vars(module).items():
        if name.startswith("_") or not inspect.isfunction(function) or function.__module__ != module.__name__:
            continue
        parameters = parameters_of(function).values()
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
