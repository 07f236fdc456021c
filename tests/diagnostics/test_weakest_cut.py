import networkx as nx
import numpy as np
import pytest

from robust_core import Comparisons
from robust_core._common import progress
from robust_core.diagnostics import weakest_cut
from robust_core.diagnostics.cuts import minimum_cut


def from_graph(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    a, b = np.array(graph.edges).T
    return Comparisons.from_rows([str(node) for node in range(len(graph))], a, b, np.ones(len(a)), np.ones(len(a)))


def clustered(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(4, 12, rng.integers(1, 5)).tolist()
    return nx.random_partition_graph(sizes, rng.uniform(0.6, 1), rng.uniform(0, 0.08), seed=seed)


def regular_halves(seed):
    """Every item has five pairs, and two or four of all the pairs join the halves. Another group stands apart."""
    graph = nx.disjoint_union_all([nx.random_regular_graph(5, n, seed) for n in (14, 24, 10)])
    halves = (sorted(nx.maximal_matching(graph.subgraph(part))) for part in (range(14), range(14, 38)))
    for (a, b), (c, d) in list(zip(*halves, strict=False))[: 1 + seed % 2]:
        graph.remove_edges_from([(a, b), (c, d)])
        graph.add_edges_from([(a, c), (b, d)])
    return graph


@pytest.mark.parametrize("stalled", [0, minimum_cut.STALLED, 1], ids=["by flows", "by both", "by merging"])
def test_it_matches_networkx_within_groups(monkeypatch, stalled):
    monkeypatch.setattr(minimum_cut, "STALLED", stalled)
    for graph in [
        *map(clustered, range(100)),
        *map(regular_halves, range(20)),
        nx.cycle_graph(30),
        nx.grid_2d_graph(6, 7, periodic=True),
    ]:
        data, groups = from_graph(graph), list(nx.connected_components(graph))
        cut = weakest_cut(data)
        assert len(cut.pairs) == min(nx.stoer_wagner(graph.subgraph(g))[0] for g in groups if len(g) > 1)
        assert cut.proven
        assert cut.n_groups == len(groups)
        assert all((first in cut.side) != (second in cut.side) for first, second in cut.pairs)


@pytest.mark.parametrize(("bridges", "needed"), [(1, 1), (2, 1), (3, 2), (4, 2)])
def test_half_of_a_sparse_cut_is_enough(bridges, needed):
    graph = nx.disjoint_union(nx.complete_graph(7), nx.complete_graph(9))
    graph.add_edges_from((i, 7 + i) for i in range(bridges))
    cut = weakest_cut(from_graph(graph))
    assert (cut.side, cut.pairs_needed) == (tuple("0123456"), needed)


def test_no_item_is_singled_out_from_its_equals():
    graph = nx.complete_graph(["0", "1", "2", "3", "4", "5"])
    assert weakest_cut(from_graph(graph)).summary.startswith("No link is weaker than the 5 pairs that every item has")
    graph.remove_edge("2", "4")
    assert "the 4 pairs joining each of 2 and 4 to" in weakest_cut(from_graph(graph)).summary


def test_dense_groups_take_few_rounds():
    graph, rounds = nx.disjoint_union(nx.complete_graph(150), nx.complete_graph(150)), []
    graph.add_edges_from((i, 150 + i) for i in range(3))
    with progress.listen(lambda task, done: rounds.append(task)):
        assert len(weakest_cut(from_graph(graph)).pairs) == 3
    assert len(rounds) <= 4


def test_a_search_that_stops_short_says_so(monkeypatch):
    monkeypatch.setattr(minimum_cut, "MAX_FLOWS", 0)
    cut = weakest_cut(from_graph(nx.grid_2d_graph(12, 12, periodic=True)))
    assert not cut.proven
    assert "link found" in cut.summary
