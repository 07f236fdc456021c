"""The split of the items that the fewest compared pairs hold together."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from robust_core._common.progress import report
from robust_core._common.wording import counted, listed
from robust_core.comparisons import Comparisons, Ints, Mask

MAX_SCANNED_ITEMS = 250_000  # over all rounds: a few seconds. Only large lattices get that far.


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
    upper = csr_array((np.ones(apart.sum()), (a[apart], b[apart])), shape=(n, n))
    return upper + upper.T


def _minimum_cut(links: csr_array, a: Ints, b: Ints) -> tuple[Mask, bool]:
    """Nagamochi and Ibaraki's method: note the weakest node, merge what no weaker cut separates, repeat."""
    node = np.arange(links.shape[0])
    best, side, scanned = np.inf, node == 0, 0
    while links.nnz:
        degree = links.sum(axis=1)
        weakest = np.where(degree > 0, degree, np.inf).argmin()
        if degree[weakest] < best:
            best, side = degree[weakest], node == weakest
        if best == 1:
            break
        if scanned > MAX_SCANNED_ITEMS:
            return side, False
        report("Finding the weakest cut", 1 - len(degree) / len(node))
        scanned += len(degree)
        n_nodes, merged = connected_components(_inseparable(links, best) + _near_hub(links, best), directed=False)
        node = merged[node]
        links = _links(n_nodes, node[a], node[b])
    return side, True


def _near_hub(links: csr_array, bound: float) -> csr_array:
    """Links from the busiest node to those that `bound` paths of one or two steps reach (Padberg and Rinaldi).

    The scan merges next to nothing where all pairs are compared, and this merges everything.
    """
    hub = int(np.diff(links.indptr).argmax())
    direct = links[[hub]].toarray()[0]
    through = csr_array((np.minimum(links.data, direct[links.indices]), links.indices, links.indptr), links.shape)
    near = np.flatnonzero(direct + through.sum(axis=1) >= bound)
    return _links(len(direct), near, np.full(len(near), hub))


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
