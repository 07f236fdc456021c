"""What an audit has to say, worst first. Each finding is a Note, whose facts hold a `level` and a `title`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from robust_core._common.wording import Note, counted, listed
from robust_core.diagnostics.detection_limits import LARGE_MISFIT
from robust_core.diagnostics.leaders import first_place, main_group
from robust_core.diagnostics.moves import favoured_first, shifts
from robust_core.diagnostics.next_comparisons import TOP
from robust_core.diagnostics.patterns.categories import disagreement
from robust_core.estimators.voters import Bloc

if TYPE_CHECKING:
    from robust_core.diagnostics.auditing import Audit

WARNING, CAUTION, NOTE = LEVELS = "warning", "caution", "note"
MOST_BLOCS = 5
FEW_LINKS = 2
BY_HAND = "without_voters", "without_period", "trusted"  # kinds of note on what the user chose


def _finding(kind: str, level: str, title: str, text: str, **facts: Any) -> Note:
    text = re.sub(r"(?<!\.)\.\.(?= |$)", ".", text)  # after a name that ends in a full stop
    return Note(text, kind, level=level, title=title, **facts)


def with_level(finding: Note) -> str:
    """For plain text, which has no badges."""
    return finding if finding.facts["level"] == NOTE else f"{finding.facts['level'].title()}: {finding}"


def findings(audit: Audit) -> list[Note]:
    signs = [*_blocs(audit), *_bursts(audit), *_pruned(audit)]
    signs += _one_offs(audit, {sign.facts.get("item") for sign in signs})
    signs += [*_exposure(audit, {sign.facts.get("item") for sign in signs}), *_voters(audit), *_misfit(audit)]
    found = [*_leaders(audit, signs), *signs, *_overruled(audit), *_conditions(audit), *_limits(audit, signs)]
    return sorted(found, key=lambda finding: (LEVELS.index(finding.facts["level"]), finding.kind != "bloc"))


def _blocs(audit: Audit) -> Iterator[Note]:
    if not (voters := audit.voters):
        return
    for number, bloc in enumerate(voters.blocs[:MOST_BLOCS]):
        who = f"Voter “{bloc.voters[0]}”" if len(bloc.voters) == 1 else f"{len(bloc.voters):,} accounts"
        text = f"{who} voted {bloc.conduct} more steadily than tastes explain, in {counted(bloc.votes, 'vote')}. "
        item = bloc.item or bloc.rivals[0]
        title = "One account" if len(bloc.voters) == 1 else "A bloc of accounts"
        title += {"for": " favours an item", "against": " opposes an item", "ties": " calls ties on an item"}.get(
            bloc.kind, " opposes an item's rivals"
        )
        text += _moved(audit, bloc, audit.data.find_item(item), voters.discounted(bloc.voters))
        yield _finding("bloc", WARNING, title, text, item=item, voters=bloc.voters, number=number)


def _moved(audit: Audit, bloc: Bloc, item: int, discounted: bool) -> str:
    honest, rigged = audit.plain_without(bloc.voters).ranks[item], audit.plain.ranks[item]
    name, robust = audit.data.items[item], audit.robust
    text = f"In a plain fit that takes {name} from place {honest:,} to {rigged:,}. "
    if honest == rigged:
        text = f"{name} has place {honest:,} in a plain fit, with or without those votes. "
    fate = "discounts them" if discounted else "counts them like any other voters"
    return text + f"{robust.method.label} {fate}, and gives it place {robust.ranks[item]:,}."


def _bursts(audit: Audit) -> Iterator[Note]:
    for number, burst in enumerate(audit.bursts):
        text = f"{burst.summary} Form does change, so these results still count."
        facts = {"item": burst.item, "since": burst.since, "until": burst.until, "number": number}
        yield _finding("burst", WARNING if burst.surged else CAUTION, "A burst of results", text, **facts)


def _pruned(audit: Audit) -> Iterator[Note]:
    pairs = audit.suspect_pairs
    if pairs.empty:
        return
    own, plain = audit.unedited, audit.plain
    unclear = np.abs(shifts(own, plain)) <= (own.bounds[1] - own.bounds[0]) / 2
    moved = np.abs(plain.ranks - own.ranks) * ~unclear * (own.sample.graph.total(own.pruned) > 0)
    worst, item = favoured_first(pairs.head(1)).iloc[0], None
    text = (
        f"{counted(len(pairs), 'pair')} of {audit.data.n_pairs:,} stood out, and {audit.robust.method.label} pruned "
        f"{'it' if len(pairs) == 1 else 'them'}. {worst.item_a} won {worst.observed:.0%} against {worst.item_b}"
        + f", where {worst.expected:.0%} was expected" * bool(np.isfinite(worst.expected))
        + ". "
    )
    if moved.any():
        item = audit.data.items[most := moved.argmax()]
        verb = "would take" if audit.robust.kept else "takes"
        text += f"Pruning {verb} {item} from place {plain.ranks[most]:,} in a plain fit to {own.ranks[most]:,}."
    else:
        text += "Pruning moves no item beyond its interval to another place."
    yield _finding("pruned", WARNING if moved.any() else CAUTION, "Pairs that contradict the rest", text, item=item)


def _one_offs(audit: Audit, explained: set[str | None]) -> Iterator[Note]:
    if (found := audit.one_offs) and found.item not in explained:
        item = audit.data.find_item(found.item)
        without, counted_in = audit.plain_without(found.voters).ranks[item], audit.plain.ranks[item]
        text = f"{found.summary} In a plain fit it has place {counted_in:,} with them, and {without:,} without."
        title = "Voters on one item alone disagree with the rest"
        yield _finding("one_offs", WARNING, title, text, item=found.item, voters=found.voters)


def _exposure(audit: Audit, explained: set[str | None]) -> Iterator[Note]:
    for each in audit.exposure:
        if each.item not in explained:
            yield _finding("exposure", CAUTION, "An item is met unusually often", each.summary, item=each.item)


def _voters(audit: Audit) -> Iterator[Note]:
    if not (voters := audit.voters):
        return
    for number, each in enumerate(voters.deciders):
        title = "One voter decides first place"
        yield _finding("decider", CAUTION, title, each.summary, item=each.item, voters=(each.voter,), number=number)
    if names := tuple(voters.table.index[voters.table.flagged & voters.table.bloc.isna()]):
        text = "Apart from the blocs, " * bool(voters.blocs) + voters.accusation(names)
        yield _finding("habits", CAUTION, "Voters with odd habits", text, voters=names)


def _misfit(audit: Audit) -> Iterator[Note]:
    """Among few pairs, this is the only trace of a lie. Among ballots it is what parties do."""
    if audit.unedited.misfit >= LARGE_MISFIT and audit.data.rows.ballot is None:
        yield _finding("misfit", CAUTION, "The results contradict each other", audit.detectability.summary)


def _leaders(audit: Audit, signs: list[Note]) -> Iterator[Note]:
    robust, names = audit.robust, audit.data.names
    ours, plain = first_place(robust), first_place(audit.plain, main_group(robust))
    if np.array_equal(ours, plain):
        return
    theirs, own = (listed(list(names[leaders])) for leaders in (plain, ours))
    text = f"A plain fit puts {theirs} first; {robust.method.label} puts {own} first."
    disputed = list(names[ours ^ plain])
    dominant = audit.voters.dominant.to_numpy().tolist() if audit.voters else []
    if large := [
        (voter, item, votes, of) for voter, item, votes, of in dominant if item in disputed and 3 * votes > of
    ]:
        voter, item, votes, of = large[0]
        text += f" Voter “{voter}” cast {votes:,.0f} of {counted(of, 'vote')} on {item}."
    elif (robust.status[plain] != "ok").any() and not signs:
        text += f" Few results, or one-sided ones, speak for {audit.data.items[plain.argmax()]}."
    level = WARNING if any(sign.facts["level"] == WARNING for sign in signs) else NOTE
    yield _finding("leaders", level, "The plain fit has another leader", text, items=disputed)


def _overruled(audit: Audit) -> Iterator[Note]:
    robust = audit.robust
    choices = [note for note in robust.notes if isinstance(note, Note) and note.kind in BY_HAND]
    texts = []
    for verb, pairs, against in ("kept", robust.kept, True), ("pruned", robust.dropped, False):
        if pairs:
            overruled = np.sum(robust.own_fit.pruned[audit.data.find_pairs(pairs)] == against)
            texts.append(
                f"By hand, you {verb} {listed([f'{a} against {b}' for a, b in pairs], 10)}; {robust.method.label} "
                f"had {'pruned' if against else 'kept'} {overruled:,} of {counted(len(pairs), 'such pair')}."
            )
    if texts or choices:
        yield _finding("overruled", CAUTION, "Your own changes", " ".join([*texts, *choices]))


def _conditions(audit: Audit) -> Iterator[Note]:
    """Honest reasons why one ranking may not serve."""
    if side := audit.side_effect:
        level = NOTE if np.array_equal(side.before.ranks, side.adjusted.ranks) else CAUTION
        yield _finding("side", level, "One side has an advantage", side.summary, estimate=side.estimate)
    if (table := audit.categories) is not None and table.differs.any():
        text = disagreement(audit.robust, table)
        yield _finding("categories", CAUTION, "The categories disagree", text, item=table["item"].iloc[0])


def _limits(audit: Audit, signs: list[Note]) -> Iterator[Note]:
    robust = audit.robust
    leader = first_place(robust).argmax()
    doubt = {
        "unbounded": "results link it to the rest one way only, so its score comes from a prior",
        "contested": "the data supports another place for it about as well",
        "thin": "few results speak for it",
    }.get(robust.status[leader])
    text = audit.fragility.summary + f" Take the lead of {audit.data.items[leader]} with care: {doubt}." * bool(doubt)
    yield _finding("lead", CAUTION if doubt else NOTE, "How firm first place is", text)
    if price := audit.price():
        title = "The price of a place" if signs else "Nothing found, and what could hide"
        yield _finding(
            "price", NOTE, title, "No sign of rigging was found. " * (not signs) + price.summary, item=price.item
        )
    if audit.data.rows.ballot is None and len(pairs := audit.suggestions):
        names = [f"{a} with {b}" for a, b in zip(pairs.item_a, pairs.item_b, strict=True)]
        text = f"To settle the order of the top {min(TOP, audit.data.n_items)}, compare {'; then '.join(names[:4])}."
        yield _finding("suggestions", NOTE, "What to compare next", text)
    if not any(sign.kind == "misfit" for sign in signs):
        yield _finding("detectability", NOTE, "What a lie on one pair could hide", audit.detectability.summary)
    if len(audit.weakest_cut.pairs) <= FEW_LINKS and not audit.weakest_cut.even:
        yield _finding("weakest_cut", NOTE, "The weakest link", audit.weakest_cut.summary)
