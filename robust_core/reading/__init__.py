"""Files, frames and graphs, read into Comparisons."""

from robust_core.reading.limits import LIMITS
from robust_core.reading.loading import Source, load, preview
from robust_core.reading.roles import Columns, ColumnsNeeded
from robust_core.reading.shapes import ROLES, SHAPES, Shape

__all__ = ["LIMITS", "ROLES", "SHAPES", "Columns", "ColumnsNeeded", "Shape", "Source", "load", "preview"]
