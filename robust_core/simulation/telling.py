"""From an attack's drafted lies to corrupted data."""

from dataclasses import replace

import numpy as np
import pandas as pd

from robust_core.comparisons import Comparisons, Floats, Ints, Mask, pair_keys, win_chances
from robust_core.simulation.adversary import Lies, differing_pairs
from robust_core.simulation.nature import Nature, sample_wins

ADVERSARY = "(adversary)"  # the voter who casts the votes that an attack on pairs adds


def tell(nature: Nature, lies: Lies, rng: np.random.Generator) -> tuple[Comparisons, Mask]:
    """The data after the attack, and which of its pairs are corrupted."""
    honest, (a, b, _), weights = nature.honest, nature.edges, nature.weights
    n, totals = honest.n_items, nature.wins.sum(axis=0)
    replaces = pd.Index(pair_keys(n, a, b)).get_indexer(pd.Index(drafted := pair_keys(n, lies.a, lies.b)))
    count = np.where(replaces >= 0, totals[replaces], np.median(totals))
    if lies.stuffed:
        false_wins = nature.wins[:, replaces] + lies.stuffed * count * np.array([lies.p, 1 - lies.p])
    else:
        false_wins = sample_wins(rng, lies.p, None if honest.exact else count)
    true = win_chances(weights, lies.a, lies.b)
    truthful = np.abs(lies.p - true) < 1e-14 + 1e-9 * true * (1 - true)  # real data's weights are fitted, not exact
    told = lies.told & ~truthful

    stays = np.ones(len(a), bool) if lies.deleted is None else ~lies.deleted
    stays[replaces[told & (replaces >= 0)]] = False
    data = Comparisons.from_rows(
        honest.items,
        np.append(a[stays], lies.a[told]),
        np.append(b[stays], lies.b[told]),
        *np.hstack([nature.wins[:, stays], false_wins[:, told]]),
        exact=honest.exact,
    )
    if honest.rows.voter is not None and not honest.exact:
        data = _with_voters(data, honest, bool(lies.stuffed), rng)
    return data, np.isin(data.keys, drafted[told])


def _with_voters(data: Comparisons, honest: Comparisons, stuffed: bool, rng: np.random.Generator) -> Comparisons:
    """The same totals, cast by the honest data's voters. Votes that they never cast are the adversary's."""
    pair = data.places(honest.a, honest.b)[honest.rows.pair]
    rows = replace(honest.rows, pair=pair).take(pair >= 0)
    if not stuffed:
        changed = differing_pairs(data, honest)[rows.pair]
        wins = _dealt(rows.pair, rows.count, np.minimum(data.wins_a, rows.total(rows.count, data.n_pairs)), rng)
        losses = np.minimum(rows.count - wins, data.wins_b[rows.pair])
        wins_a, wins_b = np.where(changed, [wins, losses], [rows.wins_a, rows.wins_b])
        rows = replace(rows, wins_a=wins_a, wins_b=wins_b, ties=rows.ties * ~changed)
    left = data.wins_a - rows.total(rows.wins_a, data.n_pairs), data.wins_b - rows.total(rows.wins_b, data.n_pairs)
    more_a, more_b = (wins * (wins > 1e-9) for wins in left)
    added = np.flatnonzero(more_a + more_b)
    return replace(data, rows=rows.with_batches(added, more_a[added], more_b[added], ADVERSARY))


def _dealt(pair: Ints, count: Floats, wins: Floats, rng: np.random.Generator) -> Floats:
    """Hand each pair's wins to its rows, in a random order, until they run out."""
    order = np.lexsort((rng.random(len(pair)), pair))
    before = np.cumsum(count[order]) - count[order]
    dealt = np.empty(len(pair))
    dealt[order] = wins[pair[order]] - (before - before[np.searchsorted(pair[order], pair[order])])
    return dealt.clip(0, count)
