import itertools
import math

import numpy as np
import pandas as pd
import pytest

import robust_core as rc
from robust_core import views

NAME, ESCAPED = "<b>$mine$", "&lt;b&gt;&#36;mine&#36;"


def table_over(values):
    cells = itertools.product(enumerate(values), [0.1, 0.3], range(2))
    rows = [
        {"option": value, "gamma": gamma, "seed": seed, "method": NAME, "error": place + gamma}
        for (place, value), gamma, seed in cells
    ]
    return pd.DataFrame(rows)


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0.5, None], ["0.5", "None"]),
        (["auto", 3], ["auto", "3"]),
        ([False, True], ["False", "True"]),
        ([(1, 2), (3,)], ["(1, 2)", "(3,)"]),
        ([5, math.inf], ["5", "∞"]),
        ([0.1231, 0.1234, math.inf], ["0.1231", "0.1234", "inf"]),
        (["<i>", "2024"], ["&lt;i&gt;", "2024"]),
    ],
)
def test_any_swept_values_and_any_method_name_are_drawn_as_text(values, texts):
    table, places = table_over(values), range(len(values))
    line = views.curves(table[table.gamma == 0.1], "option").data[1]
    assert (line.name, list(line.x)) == (ESCAPED, texts)
    assert list(line.y) == pytest.approx([place + 0.1 for place in places])
    assert len(views.curves(table, "gamma", panel="option").data) == 2 * len(values)

    heat = views.phase_diagram(table, "gamma", "option", method=NAME)
    assert list(heat.layout.yaxis.ticktext) == texts
    assert heat.data[0].z[:, 0] == pytest.approx([place + 0.1 for place in places])

    dots = views.trial_dots(table, "gamma", method=NAME).data
    assert [trace.text[0] for trace in dots] == [f"Corruption rate γ: 0.1<br>option: {t}<br>Seed: 0" for t in texts]
    assert [table.error[trace.customdata[0]] for trace in dots] == [trace.y[0] for trace in dots]


def test_a_column_that_the_table_lacks_is_refused():
    with pytest.raises(rc.InputError, match="Unknown column 'L'"):
        views.curves(table_over([1]), "L")


def test_a_method_that_always_failed_leaves_its_figures_empty():
    table = table_over([1, 2]).assign(error=math.nan)
    assert pd.isna(views.phase_diagram(table, "gamma", "option", method=NAME).data[0].z).all()
    assert pd.isna(views.curves(table, "gamma").data[1].y).all()


def test_other_swept_settings_are_never_averaged_together():
    table = pd.concat([table_over([1, 2]), table_over([1, 2]).assign(method="hmm", error=0.5)], ignore_index=True)
    lines = {line.name: list(line.y) for line in views.curves(table, "gamma").data[1::2]}
    assert lines == {f"{ESCAPED}; option: 1": [0.1, 0.3], f"{ESCAPED}; option: 2": [1.1, 1.3], "HMM": [0.5, 0.5]}
    with pytest.raises(rc.InputError, match="also sweeps gamma"):
        views.phase_diagram(table, "option", "seed", method=NAME)


@pytest.mark.parametrize(
    "reshape",
    [
        lambda table: table.reset_index(),
        lambda table: table.iloc[:, ::-1].assign(twice=2 * table.gamma, ratio=np.linspace(0, 1, len(table))),
        lambda table: table.assign(seed=range(len(table))),
        lambda table: table.drop(columns="seed").drop_duplicates(),
    ],
)
def test_settings_are_told_apart_in_a_table_that_was_reshaped(reshape):
    lines = views.curves(reshape(table_over([1, 2])), "gamma").data[1::2]
    assert [list(line.y) for line in lines] == [[0.1, 0.3], [1.1, 1.3]]
