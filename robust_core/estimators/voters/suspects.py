"""Cheap searches for the sides that deserve a trial. They propose, and never condemn."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.special import expit, logit

from robust_core.comparisons import Floats, Ints, Mask, number_distinct, sum_by
from robust_core.estimators.algebra.likelihood import softplus
from robust_core.estimators.voters.model import Model, cover, usual_chances
from robust_core.estimators.voters.records import KINDS, Records
from robust_core.estimators.voters.say import MOST_SAY

NEARLY_ALL = 0.7  # a record less one-sided than this is no sign of a partisan
SHARES = 0.003, 0.03, 0.3  # of partisans: one, a few, a crowd
BUSY = 12  # votes; fewer cannot show an agenda of several items
PATTERNS = 3  # an honest crowd may have strong ones of its own
STEPS = 4 * PATTERNS
MOST_MEMBERS = 200  # accounts, which are enough to tell an agenda; its trial finds the rest


class Screen:
    """Weighs every item's repeated votes at once, at the crowd's scores and without fitting anything."""

    def __init__(self, model: Model) -> None:
        log, records, repeats, n = model.log, model.log.repeated, model.log.repeats, model.log.data.n_items
        share, size = log.share[repeats.item], repeats.size
        ordinary = model.ordinary(records, share)
        usual = usual_chances(expit(records.gap), log.tie_rate)
        self._trend = _trend(records, usual, 1 - ordinary / size, repeats.item, n)
        beyond = records.counts - ordinary * usual
        one_sided = (beyond.max(axis=0) >= NEARLY_ALL * (size - ordinary)) & (size >= ordinary + 1)
        loud = np.flatnonzero(one_sided | (records.counts.max(axis=0) >= NEARLY_ALL * size))
        records, item, ordinary = records.take(loud), repeats.item[loud], ordinary[loud]
        kind = beyond[:, loud].argmax(axis=0)
        focus = model.focus(records, share[loud])
        hidden = model.if_partisan(records, kind, cover(records, ordinary, focus), usual[kind, loud])
        ratio = np.maximum(model.if_partisan(records, kind), hidden) - model.if_honest(records)
        # The items that some account meets more often than chance would ever have it.
        self.sought = np.bincount(item[focus > 2 * np.log1p(log.votes.sum())], minlength=n) > 0
        self._gains = [softplus(ratio + focus + logit(share)) for share in SHARES]
        self._most = ratio.clip(0)  # focus is no evidence in a trial
        self._voter, self._slot = records.voter, 3 * item + kind
        self._records = np.bincount(repeats.item, minlength=n).repeat(3)

    def gains(self, believed: Floats, least: Floats) -> Floats:
        """(items, kinds): how suspect each is, or 0 where a trial could hardly find the `least` evidence."""
        weights, slots = believed[self._voter], len(self._records)
        each = [
            sum_by(self._slot, weights * gain, slots) + self._records * np.log1p(-share)
            for gain, share in zip(self._gains, SHARES, strict=True)
        ]
        gains = np.max(each, axis=0).reshape(-1, 3)
        likely = np.minimum(gains, sum_by(self._slot, weights * self._most, slots).reshape(-1, 3))
        return np.maximum(gains, self._trend) * (np.maximum(likely, self._trend) > least[:, None])


def _trend(records: Records, usual: Floats, extra: Floats, item: Ints, n: int) -> Floats:
    """(items, kinds): z²/2 for the slope of an outcome on the `extra` share of a record's votes.

    A bloc that has moved the crowd's score no longer stands out from it, but still differs from the other accounts.
    """
    size = records.size
    say = 1 / (1 + size / MOST_SAY)
    extra = say * (extra - (sum_by(item, say * size * extra, n) / (sum_by(item, say * size, n) + 1e-9))[item])
    spread = extra**2 * size / say
    z = [
        sum_by(item, extra * (count - size * p), n) / np.sqrt(sum_by(item, spread * p * (1 - p), n) + 0.1)
        for count, p in zip(records.counts, usual, strict=True)
    ]
    return np.transpose(z).clip(0) ** 2 / 2


def agendas(model: Model, least_gain: float) -> Iterator[Mask]:
    """Sets of items that some accounts seem always to vote against, from the strongest pattern in their surprises."""
    log, data, graph = model.log, model.log.data, model.log.graph
    busy = log.votes >= BUSY
    row = np.flatnonzero(busy[log.voter])
    if data.n_pairs < 4 or not len(row):
        return
    voter, pair = log.voter[row], data.rows.pair[row]
    surprise = log.surprise[row] * log.say[row]
    by_voter = coo_array((surprise / np.sqrt(log.votes[voter]), (voter, pair)), (len(log.votes), data.n_pairs))
    by_pair = by_voter.T
    noise = np.sqrt(graph.total(sum_by(pair, by_voter.data**2, data.n_pairs)) + 1e-9)
    skill = noise * (log.scores - np.average(log.scores, weights=noise**2))  # experts agree, and that is no agenda
    skill /= np.linalg.norm(skill) + 1e-9

    def leanings(pattern: Floats) -> Floats:
        return by_voter @ graph.gaps((pattern - skill * (skill @ pattern)) / noise)

    def pattern_of(leaning: Floats) -> Floats:
        pattern = graph.net(by_pair @ leaning) / noise
        return pattern - skill * (skill @ pattern)

    # A few steps of Lanczos's method, from a start that does not depend on the items' order.
    basis, images = [np.abs(skill) + noise / np.linalg.norm(noise)], []
    for _ in range(min(STEPS, data.n_items - 1)):
        basis[-1] /= np.linalg.norm(basis[-1])
        images.append(pattern_of(leanings(basis[-1])))
        basis.append(images[-1] - np.transpose(basis) @ (basis @ images[-1]))
        if np.linalg.norm(basis[-1]) < 1e-6:
            break
    span = np.array(basis[:-1])
    found = []
    for pattern in np.linalg.eigh(span @ np.transpose(images))[1].T[-PATTERNS:] @ span:
        for leaning in np.outer([1, -1], leanings(pattern)):
            least = np.sqrt(np.mean(leaning[busy] ** 2))
            if len(leaning) > MOST_MEMBERS:
                least = max(least, np.partition(leaning, -MOST_MEMBERS)[-MOST_MEMBERS])
            found.append(_sharpened(model, row[(leaning > least)[voter]]))
    for gain, side in sorted(found, key=lambda each: -each[0]):
        if gain > least_gain:
            yield side


def _sharpened(model: Model, row: Ints) -> tuple[float, Mask]:
    """Choose the items that the members always vote down, then the members who always do, in turn."""
    log, data, n = model.log, model.log.data, model.log.data.n_items
    pair, voter, count = data.rows.pair[row], np.tile(log.voter[row], 2), np.tile(data.rows.count[row], 2)
    item, other = np.append(data.a[pair], data.b[pair]), np.append(data.b[pair], data.a[pair])
    lost = np.append(log.outright[1][row], log.outright[0][row])
    usual = (1 - log.tie_rate) * np.append(1 - log.chance[pair], log.chance[pair])

    side, member = np.zeros(n, bool), np.ones(len(log.votes))
    for loyalty in 0.6, 0.75, 0.9, 0.9:  # lax at first, while honest accounts are still among the members
        always = usual + loyalty * (1 - usual)
        ratio = lost * np.log(always / usual) + (count - lost) * np.log1p(-loyalty)
        side = sum_by(item, member[voter] * ratio * ~side[other], n) > 0.5
        across = side[item] & ~side[other]
        ratios = sum_by(voter, ratio * across, len(member))
        member = (ratios - 1).clip(0, 3) / 3
        if side.sum() < 2 or not member.any():
            return 0, side
    end = np.flatnonzero(across)
    accounts, record = number_distinct(voter[end], len(member))
    records = log.records(row[end % len(row)], end >= len(row), record, accounts)
    gain = (model.if_partisan(records, KINDS.index("against")) - model.if_honest(records) - 2).clip(0).sum()
    return gain - side.sum() * np.log(n / side.sum()), side
