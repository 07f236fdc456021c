"""Two textbook robust fits and two attacks, as plain functions. `--plugin` takes this file."""

import numpy as np
import pandas as pd


def _reweighted(data, trust, scores):
    """Least squares on the log-odds, again and again, trusting each pair by how many standard errors it is off."""
    count = np.minimum(data.count, 1e9)
    wins, losses = count * data.observed + 0.5, count * (1 - data.observed) + 0.5
    log_odds, sigma = np.log(wins / losses), np.sqrt(1 / wins + 1 / losses)
    design = np.eye(data.n_items)[data.a] - np.eye(data.n_items)[data.b]
    for _ in range(100):
        off = np.abs(log_odds - design @ scores) / sigma
        weighed = design.T * trust(off) / sigma**2
        scores = np.linalg.solve(weighed @ design + 1e-6 * np.eye(data.n_items), weighed @ log_odds)
    return scores, off


def huber(data, corner=1.345):
    """Huber's loss on the log-odds."""
    return _reweighted(data, lambda off: corner / np.maximum(off, corner), np.zeros(data.n_items))[0]


def truncated(data, sigmas=3.5):
    """Least squares without the pairs that are far off, starting from Huber's fit."""
    scores, off = _reweighted(data, lambda off: np.where(off < sigmas, 1, 1e-6), huber(data))
    return scores, off >= sigmas


def upsets(honest, truth, gamma, rng):
    """In a share γ of the pairs, the weaker item wins nine games in ten."""
    pairs = honest.to_frame()
    chosen = rng.random(len(pairs)) < gamma
    share = np.where(truth[pairs.item_a].to_numpy() < truth[pairs.item_b].to_numpy(), 0.9, 0.1)
    if honest.exact:
        return pairs.assign(p=pairs.p.mask(chosen, share))
    wins = pairs.wins_a.mask(chosen, np.round(share * honest.count))
    return pairs.assign(wins_a=wins, wins_b=honest.count - wins)


def fans(honest, truth, gamma, rng, target=None, loyalty=0.8, accounts=10):
    """New accounts add γ votes for each in the log, all on one item, and most of them for it."""
    log, target = honest.to_log(), target or truth.idxmin()
    size = round(gamma * honest.count.sum())
    won, voters = 1 * (rng.random(size) < loyalty), [f"fan {number % accounts}" for number in range(size)]
    added = {"left": target, "right": rng.choice(truth.index.drop(target), size), "voter": voters}
    return pd.concat([log, pd.DataFrame(added | {"left_wins": won, "right_wins": 1 - won, "ties": 0})])
