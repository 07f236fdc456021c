"""Users' own functions: what to call them, and what to say when they fail."""

import inspect
import traceback
from annotationlib import Format
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from robust_core._common.errors import InputError


def describe(function: Callable[..., Any]) -> tuple[str, str]:
    """A function's name, and the first line of its docstring."""
    if isinstance(function, partial):
        name, summary = describe(function.func)
        fixed = ", ".join(f"{option}={value!r}" for option, value in function.keywords.items())
        return f"{name}({fixed})" if fixed else name, summary
    summary = (inspect.getdoc(function) or "A function of your own.").splitlines()[0]
    return getattr(function, "__name__", type(function).__name__).strip("<>"), summary


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """Annotations are left unevaluated, since they may name what only a type checker imports."""
    return inspect.signature(function, annotation_format=Format.STRING).parameters


@contextmanager
def blaming(role: str, name: str) -> Iterator[None]:
    """Turn whatever a user's function raises into a refusal that names it. The cause stays attached."""
    try:
        yield
    except Exception as failure:
        frames = traceback.extract_tb(failure.__traceback__)[2:3]  # past this function and its caller
        where = "".join(
            f" at line {frame.lineno} of {Path(frame.filename).name}" for frame in frames if frame.filename[0] != "<"
        )
        reason = " ".join(f"{type(failure).__name__}: {failure}".split())
        raise InputError(f"The {role} {name!r} failed{where}. {reason}", "function", name=name) from failure
