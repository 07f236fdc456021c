"""Small inputs and plain references that share no code with the product."""

import itertools
import re

import numpy as np
import pandas as pd

import robust_core as rc

METHODS = ["asr", "hmm", "lp", "majority", "consensus"]
ROBUST = ["lp", "majority", "consensus"]
AWKWARD_NAMES = ["<img src=x onerror=alert(1)>", "![x](http://localhost/x)", "$x$", "Shref", "=1+1", "</script><b>b"]


def votes(text):
    """`A>B x3, B=C` as a table of single votes."""
    rows = []
    for left, sign, right, times in re.findall(r"(\w+)([>=])(\w+)(?: x(\d+))?", text):
        rows += [(left, right, "left" if sign == ">" else "tie")] * int(times or 1)
    return pd.DataFrame(rows, columns=["left", "right", "winner"])


def counts(n, a, b, wins, losses, exact=False):
    return rc.Comparisons.from_rows([f"i{item}" for item in range(n)], a, b, wins, losses, exact=exact)


def win_matrix(data):
    wins = np.zeros((data.n_items, data.n_items))
    wins[data.a, data.b], wins[data.b, data.a] = data.wins_a, data.wins_b
    return wins


def honest_majority_in_every_cut(data, corrupted):
    sides = np.array(list(itertools.product([False, True], repeat=data.n_items - 1)))[1:]
    sides = np.column_stack([sides, np.zeros(len(sides), bool)])
    return bool(((sides[:, data.a] != sides[:, data.b]) @ np.where(corrupted, -1, 1) > 0).all())


def awkward_votes():
    """Votes among awkwardly named items and voters, with one stuffed pair."""
    rng = np.random.default_rng(0)
    names, n = np.array(AWKWARD_NAMES), len(AWKWARD_NAMES)
    left = rng.integers(n, size=3000)
    right = (left + rng.integers(1, n, size=3000)) % n
    won = rng.random(3000) < 1 / (1 + np.exp((left - right) / 3))
    honest = {"winner": names[np.where(won, left, right)], "loser": names[np.where(won, right, left)]}
    stuffed = {"winner": [names[1]] * 900, "loser": names[0], "voter": names[0]}
    return pd.concat([pd.DataFrame(honest).assign(voter=rng.choice(names[1:], 3000)), pd.DataFrame(stuffed)])
