"""Files, frames and graphs, read into Comparisons."""

from robust_core.reading.limits import LIMITS
from robust_core.reading.loading import Source, load, preview
from robust_core.reading.questions import ColumnsNeeded, Question
from robust_core.reading.roles import Columns
from robust_core.reading.shapes import ROLES, SHAPES, Shape

__all__ = ["LIMITS", "ROLES", "SHAPES", "Columns", "ColumnsNeeded", "Question", "Shape", "Source", "load", "preview"]
