"""The setting of the paper's section 4.1, which is every interface's default."""

import math
from typing import Any

SIMULATION: dict[str, Any] = {
    "n": 50,
    "L": round(math.log(50) / 0.05**2),  # ln n / ε² at ε = 0.05, which is 1565
    "alpha": 0.02,
    "gamma": 0.1,
    "attack": "cut",
    "seed": 0,
    "graph": "erdos_renyi",
    "weights": "uniform",
    "skew": 10,
}
