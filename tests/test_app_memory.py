import gc
from pathlib import Path

from streamlit.testing.v1 import AppTest

import robust_core as rc


def live_scenarios():
    gc.collect()
    return sum(type(thing) is rc.Scenario for thing in gc.get_objects())


def test_a_visit_does_not_keep_the_draws_that_it_has_left_behind():
    page = AppTest.from_file(Path(__file__).parents[1] / "pages" / "playground.py", default_timeout=60).run()
    before = live_scenarios()
    for step in range(1, 9):
        page.slider("playground_gamma").set_value(step / 200).run()
    assert not page.exception
    assert live_scenarios() <= before + 2
