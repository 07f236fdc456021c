"""Does a voter depart from the others by more than chance?

Ties are left out, since how readily people call a tie differs and says nothing about whom they favour.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import betainc, expit, logit

from robust_core.comparisons import Floats, Mask
from robust_core.diagnostics.voting.leave_out import LARGE_VOTER, Panel

FALSE_FLAG_RATE = 0.05  # of all-honest data sets that flag anyone
TESTS = ["p_favour", "p_side", "p_contrary"]
MAX_SET_ASIDE = 3


class _Tally(NamedTuple):
    """For each test: how often the thing happened, and the chance of as many, or as few, by luck."""

    successes: Floats
    trials: Floats
    expected: Floats
    p_high: Floats
    p_low: Floats


def weigh_voters(panel: Panel, misfit: float) -> pd.DataFrame:
    """A row a voter, with p-values corrected for every voter, item and kind of test.

    A large dishonest voter drags the fit, and so makes honest ones look odd. The clearest case is
    therefore set aside and the rest are judged again.
    """
    wins_a, wins_b, _ = panel.votes.outcomes
    aside = np.zeros(panel.n_voters, bool)
    dispersion = panel.dispersion(wins_a, wins_b)
    table = _judge(panel, wins_a, wins_b, misfit, dispersion)
    for _ in range(MAX_SET_ASIDE):
        flagged = table[~aside & (table.p_value <= FALSE_FLAG_RATE)]
        large = flagged[flagged.leverage > LARGE_VOTER].sort_values(["p_value", "leverage"], ascending=[True, False])
        if large.empty or len(flagged) < 2 or (table.leverage[~aside] > 0).sum() < 3:
            break
        aside[large.index[0]] = True
        others = ~aside[panel.caster]
        table = pd.concat(
            [table[aside], _judge(panel, wins_a * others, wins_b * others, misfit, dispersion)[~aside]]
        ).sort_index()
    return table.drop(columns="leverage")


def _judge(panel: Panel, wins_a: Floats, wins_b: Floats, misfit: float, dispersion: float) -> pd.DataFrame:
    scores, without = panel.fit_without_each(wins_a, wins_b)
    gap = panel.graph.gaps(scores)[panel.votes.pair] + panel.rows.gaps(without.shift)
    jury = _Jury(panel, wins_a, wins_b, without.variance, misfit, dispersion)
    n_voters = np.count_nonzero(panel.per_voter(panel.votes.wins_a + panel.votes.wins_b))

    items = jury.tally(panel.to_cells.T.tocsr(), gap)
    p_item = np.minimum(items.p_high, items.p_low)
    # A voter's wins for one item are losses for another: of equal evidence, name the favoured one.
    cell = panel.top_cell(-np.minimum(items.p_high, 2 * items.p_low + 1e-300))
    # Being less discerning than the others is no sign of bad faith, so the bar is a coin's agreement.
    decided = np.abs(gap) > 1e-9
    agreeing = jury.tally(jury.by_voter(np.sign(gap) * decided), np.zeros(len(gap)))
    first_side, p_side = jury.side_bias(gap)
    table = pd.DataFrame(
        {
            "agreement": _ratio(agreeing.successes, agreeing.trials),
            "first_side": first_side,
            "item": panel.item[cell],
            "item_wins": items.successes[cell],
            "item_votes": items.trials[cell],
            "item_expected": items.expected[cell],
            "p_favour": 2 * len(p_item) * p_item[cell],
            "p_side": 2 * n_voters * p_side,
            "p_contrary": n_voters * agreeing.p_low,
            "leverage": without.leverage[panel.top_cell(without.leverage)],
        }
    )
    table[TESTS] = (len(TESTS) * table[TESTS]).clip(upper=1)
    table.loc[panel.per_voter(wins_a + wins_b) == 0, [*TESTS, "leverage"]] = [1.0, 1.0, 1.0, 0.0]
    return table.assign(p_value=table[TESTS].min(axis=1))


@dataclass(frozen=True, eq=False)
class _Jury:
    panel: Panel
    wins_a: Floats
    wins_b: Floats
    variance: Floats  # of each cell's score in the fit without its voter
    misfit: float
    dispersion: float

    def by_voter(self, signs: Floats) -> csr_array:
        voter = self.panel.caster
        return csr_array((signs, (voter, np.arange(len(voter)))), (self.panel.n_voters, len(voter)))

    def tally(self, tests: csr_array, gap: Floats) -> _Tally:
        """Binomial tests. `tests` (tests, rows) is +1 where a win for a is a success, −1 where one for b is.

        The expectation is itself an estimate, so the counts are shrunk until their noise covers its error.
        """
        count, p, q = self.wins_a + self.wins_b, expit(gap), expit(-gap)
        included = abs(tests)
        trials = included @ count
        successes = (trials + tests @ (self.wins_a - self.wins_b)) / 2
        expected = (trials + tests @ (count * (p - q))) / 2
        pull = tests.multiply(count * p * q).tocsr()
        doubt = (pull @ self.panel.to_cells).power(2) @ self.variance
        if self.misfit:
            doubt += self.misfit**2 * (pull @ self.panel.to_pairs).power(2).sum(axis=1)
        shrink = self.dispersion * (1 + doubt / (included @ (count * p * q) + 1e-12))
        yes, no = successes.clip(0) / shrink, (trials - successes).clip(0) / shrink
        chance = (expected / (trials + 1e-12)).clip(1e-9, 1 - 1e-9)
        return _Tally(successes, trials, expected, _tail(yes, no, chance), _tail(no, yes, 1 - chance))

    def side_bias(self, gap: Floats) -> tuple[Floats, Floats]:
        """Each voter's share of votes for the first side, and the chance of a lean beyond the others' own."""
        panel = self.panel
        if panel.votes.side is None:
            return np.full(panel.n_voters, np.nan), np.ones(panel.n_voters)
        signs = panel.votes.side.astype(float)
        tests = self.by_voter(signs)
        level = self.tally(tests, gap)
        information = panel.per_voter((self.wins_a + self.wins_b) * expit(gap) * expit(-gap))
        chosen, due, trials, known = (x.sum() - x for x in (level.successes, level.expected, level.trials, information))
        chosen, due = (chosen + 0.5) / (trials + 1), (due + 0.5) / (trials + 1)
        lean = (logit(chosen) - logit(due)) * (trials + 1) * due * (1 - due) / (known + 0.25)
        leaning = self.tally(tests, gap + signs * lean[panel.caster])
        p_first, p_second = np.maximum(level.p_high, leaning.p_high), np.maximum(level.p_low, leaning.p_low)
        return _ratio(level.successes, level.trials), np.minimum(p_first, p_second)


def _tail(yes: Floats, no: Floats, chance: Floats) -> Floats:
    """The binomial chance of at least `yes` successes in `yes + no` trials."""
    tail = np.ones(len(yes))
    some: Mask = yes > 0
    tail[some] = betainc(yes[some], no[some] + 1, chance[some])
    return tail


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)
