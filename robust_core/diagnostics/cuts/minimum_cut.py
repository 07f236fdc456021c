"""The split of the items that the fewest compared pairs hold together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, maximum_flow

from robust_core._common.progress import report
from robust_core._common.wording import counted, listed
from robust_core.comparisons import Comparisons, Ints, Mask

STALLED = 0.8  # of the nodes, left after a round of merging
MAX_FLOWS = 500  # about as costly as a ranking. Only large graphs whose items have equally many pairs need more.
SAMPLED_FLOWS = 15  # these still find a cut with many items on each side


@dataclass(frozen=True)
class WeakestCut:
    side: tuple[str, ...]  # the smaller side; the other is the rest of its group
    pairs: tuple[tuple[str, str], ...]  # the pairs that cross
    pairs_needed: int  # corrupting this many of them leaves the cut without an honest majority
    n_groups: int
    proven: bool  # False if the search stopped before it could rule out a weaker cut
    as_weak: tuple[str, ...]  # the items that have as few pairs of their own, if any has
    even: bool  # whether all have

    @property
    def summary(self) -> str:
        pairs, needed = counted(len(self.pairs), "pair"), counted(self.pairs_needed, "pair")
        found = "" if self.proven else " found"
        if self.even:
            text = f"No link{found} is weaker than the {pairs} that every item has"
        elif len(self.side) == 1 and len(self.as_weak) > 1:
            text = f"The weakest links{found} are the {pairs} joining each of {listed(self.as_weak)} to the rest"
        else:
            text = f"The weakest link{found} is the {pairs} joining {listed(self.side)} to the rest"
        text += f": an adversary who controls {needed} there can leave that place undecidable."
        if self.n_groups > 1:
            text += f" This is within one of {self.n_groups:,} groups that are not linked at all."
        return text


def weakest_cut(data: Comparisons) -> WeakestCut:
    """The minimum cut within any group, and the fewest pairs that would break Theorem 1's condition."""
    links = _links(data.n_items, data.a, data.b)
    n_groups, group = connected_components(links, directed=False)
    side, proven = _minimum_cut(links, data.a, data.b)
    rest = (group == group[side.argmax()]) & ~side
    crossing = side[data.a] != side[data.b]
    pairs = tuple(zip(data.names[data.a[crossing]], data.names[data.b[crossing]], strict=True))
    smaller = tuple(data.names[min(side, rest, key=np.sum)])
    as_weak = np.diff(links.indptr) == len(pairs)
    needed = (len(pairs) + 1) // 2
    return WeakestCut(smaller, pairs, needed, int(n_groups), proven, tuple(data.names[as_weak]), bool(as_weak.all()))


def _links(n: int, a: Ints, b: Ints) -> csr_array:
    """The symmetric matrix of how many pairs join two different nodes."""
    apart = a != b
    ends = a[apart].astype(np.int32), b[apart].astype(np.int32)
    upper = csr_array((np.ones(apart.sum(), np.int32), ends), shape=(n, n))
    return upper + upper.T


def _minimum_cut(whole: csr_array, a: Ints, b: Ints) -> tuple[Mask, bool]:
    """Nagamochi and Ibaraki's method: note the weakest node, merge what no weaker cut separates, repeat."""
    links, node = whole, np.arange(whole.shape[0])
    best, side, stalled = np.inf, node == 0, False
    while links.nnz:
        degree = links.sum(axis=1)
        weakest = np.where(degree > 0, degree, np.inf).argmin()
        if degree[weakest] < best:
            best, side = degree[weakest], node == weakest
        if best == 1:
            break
        if stalled:
            weaker, proven = _cut_between(links, pd.unique(node[_dominating(whole)]), best)
            return side if weaker is None else weaker[node], proven
        report("Finding the weakest cut", 1 - len(degree) / len(node))
        n_nodes, merged = connected_components(_inseparable(links, best), directed=False)
        node, stalled = merged[node], n_nodes > STALLED * len(degree)
        links = _links(n_nodes, node[a], node[b])
    return side, True


def _dominating(links: csr_array) -> list[int]:
    """Items that all others are compared with. A cut weaker than any one item has some on each side (Matula)."""
    chosen, reached = [], np.zeros(links.shape[0], bool)
    for item in np.random.default_rng(0).permutation(len(reached)).tolist():
        if not reached[item]:
            chosen.append(item)
            reached[links.indices[links.indptr[item] : links.indptr[item + 1]]] = True
    return chosen


def _cut_between(links: csr_array, ends: Ints, bound: float) -> tuple[Mask | None, bool]:
    """The weakest cut below `bound` that separates two of `ends` in one group, and whether that is proven."""
    group, side = connected_components(links, directed=False)[1], None
    sources = pd.Series(ends).groupby(group[ends]).transform("first").to_numpy()
    trials = np.column_stack([sources, ends])[sources != ends].tolist()
    affordable = len(trials) <= MAX_FLOWS
    for source, sink in trials if affordable else trials[:SAMPLED_FLOWS]:
        report("Finding the weakest cut")
        found = maximum_flow(links, source, sink)
        if found.flow_value < bound:
            bound, side = found.flow_value, np.zeros(len(group), bool)
            side[breadth_first_order(links - found.flow > 0, source, return_predecessors=False)] = True
    return side, affordable


def _inseparable(links: csr_array, bound: float) -> csr_array:
    """Links that can be merged without losing every cut below `bound`, from a maximum-adjacency scan."""
    degree = links.sum(axis=1)
    attached = np.zeros(len(degree))  # to the nodes scanned so far; −∞ once scanned
    merge = np.zeros(links.nnz, bool)
    partner = np.arange(len(degree))
    node = root = int(degree.argmax())
    growing = True
    for _ in range(len(degree)):
        # A node with half its links in the first nodes of its group loses nothing by joining them.
        if attached[node] == 0:
            root, growing = node, True
        elif growing := growing and 2 * attached[node] >= degree[node]:
            partner[node] = root
        row = slice(links.indptr[node], links.indptr[node + 1])
        attached[node] = -np.inf
        attached[links.indices[row]] += links.data[row]
        merge[row] = attached[links.indices[row]] >= bound
        node = int(attached.argmax())
    first, second = links.tocoo().coords
    return _links(len(degree), np.r_[first[merge], np.arange(len(degree))], np.r_[second[merge], partner])
