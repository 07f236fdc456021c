import pytest

from robust_core.reading import ColumnsNeeded, load

OWN_LAYOUTS = {
    "pudding.csv": {"item_a": "i", "item_b": "j", "wins_a": "w_ij", "wins_b": "w_ji", "ties": "t_ij"},
    "light_field_quality.csv.gz": {
        "item_a": ["dist_type1", "dist_level1"],
        "item_b": ["dist_type2", "dist_level2"],
        "winner_position": "selected",
    },
}


@pytest.mark.parametrize(
    ("name", "items", "comparisons", "pairs", "phrase"),
    [
        ("irish_dublin_north.soi", 12, 617_717, 66, "43,942 ballots"),
        ("irish_dublin_west.soi", 9, 308_971, 36, "29,988 ballots"),
        ("irish_meath.soi", 14, 809_122, 91, "64,081 ballots"),
        ("llmfao_crowd.csv", 59, 8_931, 927, "124 voters, 3,471 ties"),
        ("llmfao_gpt4_judge.csv", 59, 2_139, 927, "66 ties"),
        ("international_football.csv.gz", 337, 49_520, 7_557, "11,258 ties"),
        ("tone_mapping.csv", 7, 1_213, 21, "18 voters"),
        ("light_field_quality.csv.gz", 37, 26_580, 108, "29 voters"),
        ("journal_citations.csv", 4, 3_727, 6, "matrix"),
        ("baseball_1987.csv", 7, 273, 21, "home.wins"),
        ("pudding.csv", 6, 745, 15, "202 ties"),
        ("nascar_2002.csv", 87, 32_508, 2_846, "36 ballots"),
        ("bonobo_dominance.csv", 7, 456, 18, "matrix"),
    ],
)
def test_public_files_give_their_known_counts(public_data, name, items, comparisons, pairs, phrase):
    data = load(public_data / name, columns=OWN_LAYOUTS.get(name))
    assert (data.n_items, data.count.sum(), data.n_pairs) == (items, comparisons, pairs)
    assert phrase in data.notes[0]


@pytest.mark.parametrize("name", OWN_LAYOUTS)
def test_a_layout_of_its_own_asks_for_columns(public_data, name):
    with pytest.raises(ColumnsNeeded):
        load(public_data / name)


@pytest.mark.parametrize(
    ("name", "comparisons"), [("dublin_north", 1_790_546), ("dublin_west", 752_837), ("meath", 3_066_256)]
)
def test_unranked_candidates_last(public_data, name, comparisons):
    assert load(public_data / f"irish_{name}.soi", unranked="last").count.sum() == comparisons
