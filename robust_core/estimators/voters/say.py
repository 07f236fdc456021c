"""One account's votes on an item share its taste, so past some number they tell nothing new."""

from typing import NamedTuple

import numpy as np

from robust_core.comparisons import Comparisons, Floats, Ints, Mask, sum_by

TASTE = 0.5  # the least spread of honest accounts' tastes for an item, in log-odds
MOST_SAY = 4 / TASTE**2  # endless votes by one account tell as much of an item as this many accounts' single votes
CROWD = 5  # accounts


class Repeats(NamedTuple):
    """Each account's votes on one item, where it has more than one. An end is one of a row's two items."""

    row: Ints  # this and the next two are for each end
    second: Mask
    record: Ints
    voter: Ints  # this and the next two are for each record
    item: Ints
    size: Floats

    @classmethod
    def of(cls, data: Comparisons) -> Repeats:
        rows, n, count = data.rows, data.n_items, data.rows.count
        keys = np.stack([data.a, data.b], axis=1).take(rows.pair, axis=0)
        keys += rows.require("voter")[:, None] * n
        keys, end = _sorted(keys.ravel())
        same = np.concatenate([[False], keys[1:] == keys[:-1], [False]])
        repeated = same[1:] | same[:-1]
        if count.max() > 1:
            repeated |= count[end >> 1] > 1
        kept = np.flatnonzero(repeated)
        end, opens = end[kept], ~same[kept]
        row, record = end >> 1, np.cumsum(opens) - 1
        voter, item = np.divmod(keys[kept[opens]], n)
        return cls(row, (end & 1).astype(bool), record, voter, item, sum_by(record, count[row]))

    def allowed(self, data: Comparisons, counted: Mask) -> Floats:
        """The most votes that each record may count as: MOST_SAY more than its item's fifth busiest `counted` account.

        New accounts cannot lower that, so they cannot gain on the honest ones by it. Among fewer than nine voters,
        the middle one sets it.
        """
        place = min(CROWD, int(np.count_nonzero(np.bincount(data.rows.require("voter")))) // 2 + 1)
        busy = np.flatnonzero(np.isin(self.item, self.item[self.size > MOST_SAY]) & counted[self.voter])
        busy = busy[np.lexsort((-self.size[busy], self.item[busy]))]
        item = self.item[busy]
        at_place = busy[np.arange(len(busy)) - np.searchsorted(item, item) == place - 1]
        return MOST_SAY + sum_by(self.item[at_place], self.size[at_place], data.n_items)[self.item]

    def say(self, data: Comparisons, allowed: Floats) -> Floats:
        """A weight for each row, which keeps both of its records within what is allowed."""
        say, share = np.ones(len(data.rows)), allowed / self.size
        over = np.flatnonzero((share < 1)[self.record])
        np.minimum.at(say, self.row[over], share[self.record[over]])
        return say


def _sorted(keys: Ints) -> tuple[Ints, Ints]:
    """The keys in order, and where each came from. Keys that carry their place sort several times faster."""
    bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        return np.sort(keys), np.argsort(keys)
    packed = keys << bits
    packed += np.arange(len(keys))
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)
