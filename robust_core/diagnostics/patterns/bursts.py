"""A short stretch in which an item did far better, or far worse, than both before and after."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtri, expit, logit

from robust_core._common.wording import Note, counted
from robust_core.comparisons import Comparisons, Floats, Ints, sum_by
from robust_core.diagnostics.patterns.records import FALSE_ALARM_RATE, LEAST_SPREAD, Ends, Record, alarm

WIDTHS = 1, 2, 4, 8  # in days, or in hours or minutes where the log is short
FEWEST_STEPS = 7  # a unit of time is used if the log spans this many
FEWEST_RESULTS = 10
BASELINE = 3  # each side of a window is judged on this many times its results,
AMPLE_RESULTS = 4 / LEAST_SPREAD**2  # or on enough of them: reaching further would add more drift than it cuts noise
SURGE = 1.5  # times the item's usual share of all votes
UNLIKE = 0.6  # of its distance from both sides together, a burst keeps this much from each
MOST_BURSTS = 5


@dataclass(frozen=True)
class Burst:
    item: str
    since: str  # both ends are included, as in `Comparisons.select`
    until: str
    votes: float
    wins: float
    expected: float  # wins, at the item's form before and after
    surge: float  # its share of all votes then, over its share before and after
    z: float

    @property
    def surged(self) -> bool:
        return self.surge >= SURGE

    @property
    def summary(self) -> str:
        text = (
            f"{self.item} won {self.wins:,.0f} of {counted(self.votes, 'comparison')} {_when(self.since, self.until)}, "
            f"where its form around that time predicts {self.expected:,.0f}."
        )
        return text + f" It was met {self.surge:.1f} times as often as usual." * self.surged

    def left_out(self, data: Comparisons) -> Comparisons:
        return without_period(data, self.item, self.since, self.until)


def without_period(data: Comparisons, item: str, since: str, until: str) -> Comparisons:
    """The data less all of an item's rows in a period, whatever their outcome."""
    own = data.find_item(item)
    inside = ((data.a == own) | (data.b == own))[data.rows.pair] & data.rows.between(since, until)
    text = f"Left out {counted(data.rows.count[inside].sum(), 'comparison')} of {item} {_when(since, until)}."
    note = Note(text, "without_period", item=item, since=since, until=until)
    return replace(data.weighted(~inside), notes=(*data.notes, note))


def _when(since: str, until: str) -> str:
    return f"from {since} to {until}" if since != until else f"{'at' if ' ' in since else 'on'} {since}"


class _Windows(NamedTuple):
    item: Ints
    first: Ints  # steps of time
    last: Ints
    own: Record
    before: Record
    after: Record
    surge: Floats


def time_steps(time: np.ndarray) -> np.ndarray:
    """The times as days, or in the largest smaller unit that gives enough steps."""
    span = np.fmax.reduce(time) - np.fmin.reduce(time)
    unit = next((unit for unit in "Dh" if span >= np.timedelta64(FEWEST_STEPS - 1, unit)), "m")  # type: ignore[call-overload]
    return time.astype(f"datetime64[{unit}]")


def _tick(times: np.ndarray | np.datetime64) -> np.timedelta64:
    """One of their unit."""
    return np.int64(1).astype(f"timedelta64[{np.datetime_data(times.dtype)[0]}]")


def find_bursts(ends: Ends) -> list[Burst]:
    """The clearest first. Each is set aside before the next is sought, or its opponents would show too."""
    data = ends.result.data
    if data.rows.time is None or data.exact or np.isnat(data.rows.time).all():
        return []
    dated, times = ~np.isnat(data.rows.time), time_steps(data.rows.time)
    start = times[dated].min()
    step = np.where(dated, (times - start).astype(np.intp), 0)
    item, when, cell = ends.cells(step, int(step.max()) + 1)
    found: list[Burst] = []
    while len(found) < MOST_BURSTS:
        record = Record(*(values * np.tile(dated, 2) for values in ends.independent)).by(cell)
        windows = _windows(item, when, record)
        z, form = _judge(windows)
        if not z.any():
            break
        best = np.abs(z).argmax()
        first, last = windows.first[best], windows.last[best]
        inside = np.tile(dated & (step >= first) & (step <= last), 2) & (ends.item == windows.item[best])
        wins, votes, due = (float(values[inside].sum()) for values in ends.record)
        expected = votes * expit(logit(due / votes) + form[best])
        since, until = _period(start + first * _tick(times), start + last * _tick(times))
        name, surge = data.items[windows.item[best]], float(windows.surge[best])
        found.append(Burst(name, since, until, votes, wins, float(expected), surge, float(z[best])))
        dated = dated & ~inside.reshape(2, -1).any(axis=0)
    return found


def _period(first: np.datetime64, last: np.datetime64) -> list[str]:
    """Days as they are, and shorter steps from their first minute to their last."""
    if np.datetime_data(first.dtype)[0] != "D":
        first, last = (
            first.astype("datetime64[m]"),
            (last + _tick(last)).astype("datetime64[m]") - np.timedelta64(1, "m"),
        )
    return [str(end).replace("T", " ") for end in (first, last)]


def _windows(item: Ints, when: Ints, record: Record) -> _Windows:
    """Every run of an item's cells that is short in time and holds enough results, with the cells around it."""
    running = Record(*(np.append(0, np.cumsum(values)) for values in record))
    keys = item * (when.max() + max(WIDTHS) + 1) + when
    ends = np.array([np.searchsorted(keys, keys + width) for width in WIDTHS])
    wider = np.diff(ends, axis=0, prepend=-1) > 0
    width, start = np.nonzero(wider & (running.votes[ends] - running.votes[:-1] >= FEWEST_RESULTS))
    end = ends[width, start]
    own = running.at(end).plus(running.at(start), -1)
    earliest, latest = (np.searchsorted(item, item[start], side) for side in ("left", "right"))
    reach = np.minimum(BASELINE * own.votes, AMPLE_RESULTS)
    low = np.maximum(np.searchsorted(running.votes, running.votes[start] - reach) - 1, earliest)
    high = np.minimum(np.searchsorted(running.votes, running.votes[end] + reach), latest)
    before, after = running.at(start).plus(running.at(low), -1), running.at(high).plus(running.at(end), -1)

    steps, position = np.unique(when, return_inverse=True)
    traffic = np.append(0, np.cumsum(sum_by(position, record.votes, len(steps))))
    during, around = (traffic[position[to - 1] + 1] - traffic[position[at]] for at, to in ((start, end), (low, high)))
    surge = own.votes / during * (around - during) / (before.votes + after.votes + 1)
    return _Windows(item[start], when[start], when[end - 1], own, before, after, surge)


def _judge(windows: _Windows) -> tuple[Floats, Floats]:
    """Each window's z-score where it raises the alarm and otherwise 0, and the item's form around it."""
    own, around = windows.own, windows.before.plus(windows.after)
    enough, surging = around.votes >= FEWEST_RESULTS, windows.surge >= SURGE
    beyond, noise = own.excess - around.excess, own.noise + around.noise
    drift = LEAST_SPREAD**2 + _drift(beyond[enough & ~surging], noise[enough & ~surging])
    z = own.departure(around.excess, around.noise + drift)
    # Added votes make a surge, and honest results do not depend on one, so these few tests get a share of their own.
    alarms = (alarm(np.count_nonzero(tests), FALSE_ALARM_RATE / 2) for tests in (enough & surging, enough))
    stands_out = enough & (np.abs(z) > np.where(surging, *alarms))
    # A lasting change of form is like one side. Where the log ends on that side, only a surge tells them apart.
    for side in windows.before, windows.after:
        unlike = (own.excess - side.excess) * beyond > UNLIKE * beyond**2
        stands_out &= np.where(side.votes < FEWEST_RESULTS, surging, unlike)
    return z * stands_out, around.excess


def _drift(beyond: Floats, noise: Floats) -> float:
    """The variance that form adds to a typical window's difference from its surroundings."""
    return max(float(np.median(beyond**2 / chdtri(1, 0.5) - noise)), 0) if len(beyond) else 0.0


def timeline(ends: Ends, item: str, most: int = 90) -> pd.DataFrame:
    """An item's votes, wins and expected wins in at most so many equal periods, by their starts."""
    data = ends.result.data
    times = time_steps(data.rows.require("time"))
    own = np.flatnonzero((ends.item == data.find_item(item)) & np.tile(~np.isnat(times), 2))
    times = times[own % len(times)]
    start = np.sort(times)[:1]  # empty if the item has no dated rows
    step = (times - start).astype(np.intp)
    width = step.max(initial=0) // most + 1
    record = ends.record.at(own).by(step // width)
    period = width * _tick(times)
    starts = start + period * np.arange(len(record.votes))
    table = pd.DataFrame(record._asdict() | {"end": starts + period}, pd.DatetimeIndex(starts, name="time"))
    return table.query("votes > 0")
