"""The methods' results on one scenario."""

import math
from collections.abc import Mapping

import streamlit as st

from robust_core.experiments.evaluation import Outcome, label_of


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.0%}"


def scoreboard(outcomes: Mapping[str, Outcome]) -> None:
    rows = ["| | Rank agreement | Precision | Recall |", "|:--|--:|--:|--:|"]
    for method, (_, _, metrics) in outcomes.items():
        agreement = "–" if math.isnan(metrics["rank_agreement"]) else f"{metrics['rank_agreement']:.2f}"
        rows.append(
            f"| {label_of(method)} | {agreement} | {_percent(metrics['precision'])} | {_percent(metrics['recall'])} |"
        )
    with st.container(key="scoreboard"):
        st.markdown("\n".join(rows))


def glossary() -> None:
    st.markdown(
        r"""
Item $u$ beats $v$ with probability $w_u / (w_u + w_v)$. The **error** is $\sum_u |\hat w_u - w_u|$, from 0 to 2.

**ASR** and **HMM** trust every pair. **LP** is the paper's method: it puts the least total blame $x(e)$ on pairs
so that each inconsistent cycle carries at least 1, and prunes the blamed. **Majority** follows most of the pairs
across every cut. **Consensus** also learns what the lies look like. The **Oracle** is told which pairs are honest.

**Rank agreement** is Kendall's τ against the true order. **Precision** is the share of pruned pairs that were
corrupted, and **recall** the share of corrupted pairs that were pruned. Larger items have higher estimates.
"""
    )
