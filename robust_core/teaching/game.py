"""Be the adversary: tamper with a few pairs to lift one item to first place."""

import base64
import json
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np

from robust_core._common.errors import InputError
from robust_core._common.wording import counted
from robust_core.comparisons import Comparisons, Mask
from robust_core.ranking import Ranking, rank
from robust_core.simulation import simulate
from robust_core.simulation.attacks import AttackLike

FORMAT_VERSION = 1
ITEMS = "ABCDEFGH"
VOTES = 100  # on every pair
MAX_BUDGET = 8
MAX_MOVES = 200
MAX_BYTES = 20_000

Entry = tuple[int, int, int | None]  # items a < b, and a's wins; None deletes the pair


@dataclass(frozen=True)
class Game:
    """A saved game holds its whole board, so it never depends on how boards are drawn."""

    board: tuple[Entry, ...]
    target: int
    budget: int
    moves: tuple[Entry, ...] = ()
    waiting: tuple[Entry, ...] = ()  # moves that a lowered budget cannot pay for
    against: str = ""  # the opponent, which a file holds here and a link beside the game

    @classmethod
    def deal(cls, seed: int = 0, budget: int = 2) -> Game:
        data = simulate(
            n=len(ITEMS), p=0.7, L=VOTES, gamma=0, seed=seed, graph="regular", weights="skewed", skew=4
        ).data
        board = zip(data.a.tolist(), data.b.tolist(), data.wins_a.astype(int).tolist(), strict=True)
        return cls(tuple(board), int(np.argsort(rank(data, "hmm").scores)[len(ITEMS) // 2 - 1]), budget)

    @cached_property
    def wins(self) -> dict[tuple[int, int], int]:
        """The first item's wins in each pair, as things stand."""
        latest = {(a, b): wins for a, b, wins in self.board + self.moves}
        return {pair: wins for pair, wins in sorted(latest.items()) if wins is not None}

    @cached_property
    def touched(self) -> set[tuple[int, int]]:
        return {pair for pair, _ in self.wins.items() ^ replace(self, moves=()).wins.items()}

    @cached_property
    def data(self) -> Comparisons:
        (a, b), wins = np.array(list(self.wins)).T, np.array(list(self.wins.values()))
        return Comparisons.from_rows(ITEMS, a, b, wins, VOTES - wins)

    @property
    def is_corrupted(self) -> Mask:
        return np.array([pair in self.touched for pair in self.wins])

    def play(self, first: int, second: int, wins: int | None) -> Game:
        """Report that `first` beat `second` this often, or with None that they never met."""
        if first > second:
            first, second, wins = second, first, None if wins is None else VOTES - wins
        if first == second:
            raise InputError("Choose two different items.")
        if len(self.moves + self.waiting) >= MAX_MOVES:
            raise InputError(f"A game holds at most {MAX_MOVES} moves. Undo some, or start over.")
        waiting = tuple(move for move in self.waiting if move[:2] != (first, second))
        game = replace(self, moves=(*self.moves, (first, second, wins)), waiting=waiting)
        if len(game.touched) > self.budget:
            spent = f"Your budget is {counted(self.budget, 'pair')}, and it is spent. Undo a move, or raise it."
            raise InputError(spent, "budget")
        if not game.wins:
            raise InputError("At least one pair must stay.")
        return game

    def slide(self, first: int, second: int, wins: int) -> Game:
        """As `play`, but a run of changes to one pair's wins is a single move."""
        going_on = self.moves and {*self.moves[-1][:2]} == {first, second} and self.moves[-1][2] is not None
        start = self.undo() if going_on else self
        game = start.play(first, second, wins)
        return start if game.wins == start.wins else game

    def played_by(self, attack: AttackLike) -> Game:
        """The board, with as many of an attack's changes as the budget pays for, the largest first."""
        game = Game(self.board, self.target, self.budget)
        gamma = min(self.budget / len(self.board), 0.5)
        data = simulate(gamma=gamma, attack=attack, truth=rank(game.data, "hmm")).data
        claimed = {}
        for a, b, share in zip(data.a, data.b, data.observed, strict=True):
            first, second, wins = ITEMS.index(data.items[a]), ITEMS.index(data.items[b]), round(float(share) * VOTES)
            claimed[min(first, second), max(first, second)] = wins if first < second else VOTES - wins
        changed = sorted({pair for pair, _ in claimed.items() ^ game.wins.items()})
        size = {pair: abs(claimed.get(pair, VOTES / 2) - game.wins.get(pair, VOTES / 2)) for pair in changed}
        for pair in sorted(changed, key=lambda pair: -size[pair])[: self.budget]:
            game = game.play(*pair, claimed.get(pair))
        if not game.moves:
            raise InputError("The attack left this board as it was. A larger budget may give it room.")
        return game

    def undo(self) -> Game:
        return replace(self, moves=self.moves[:-1])

    def with_budget(self, budget: int) -> Game:
        """The same game. From the first move that this budget cannot pay for, the moves wait for a larger one."""
        game, moves = replace(self, budget=budget, moves=(), waiting=()), self.moves + self.waiting
        with suppress(InputError):
            for move in moves:
                game = game.play(*move)
        return replace(game, waiting=moves[len(game.moves) :])

    def fools(self, result: Ranking) -> bool:
        """Is the target alone in first place, among all the items?"""
        return np.flatnonzero(result.ranks == 1).tolist() == [self.target]

    def to_json(self) -> str:
        saved = {name: part for name, part in asdict(self).items() if part or name not in ("waiting", "against")}
        return json.dumps({"version": FORMAT_VERSION, **saved}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Game:
        try:
            _require(len(text) <= MAX_BYTES)
            saved = json.loads(text)
            if saved["version"] > FORMAT_VERSION:
                raise InputError("This game was saved by a newer release of robust-rank. Upgrade to open it.", "newer")
            saved = {"waiting": [], "against": ""} | saved
            board, moves, waiting = (tuple(map(_entry, saved[part])) for part in ("board", "moves", "waiting"))
            _require(_within(saved["target"], 0, len(ITEMS) - 1) and _within(saved["budget"], 1, MAX_BUDGET))
            game = cls(board, saved["target"], saved["budget"])
            _require(0 < len(game.wins) == len(board) and isinstance(saved["against"], str))
            for move in moves:
                game = game.play(*move)
        except (ValueError, TypeError, KeyError, RecursionError) as fault:
            kind = fault.kind if isinstance(fault, InputError) else ""
            if kind == "newer":
                raise
            if kind == "budget":
                budget = counted(game.budget, "pair")
                raise InputError(f"This saved game touches more than its own budget of {budget}.", kind) from None
            raise InputError("This is not a saved game, or it is damaged.") from None
        return replace(game, waiting=waiting, against=saved["against"])

    def to_token(self) -> str:
        """The game as one word for a link. Compression adds a checksum."""
        return base64.urlsafe_b64encode(zlib.compress(self.to_json().encode())).decode().rstrip("=")

    @classmethod
    def from_token(cls, token: str) -> Game:
        try:
            unpacker = zlib.decompressobj()
            text = unpacker.decompress(base64.urlsafe_b64decode(token + "=="), MAX_BYTES)
            _require(unpacker.eof)
        except ValueError, zlib.error:
            raise InputError("The game in this link is damaged. Was the link cut short?") from None
        return cls.from_json(text)


def _entry(saved: list[int]) -> Entry:
    a, b, wins = saved
    _require(_within(a, 0, len(ITEMS)) and _within(b, a + 1, len(ITEMS) - 1))
    _require(wins is None or _within(wins, 0, VOTES))
    return a, b, wins


def _within(value: object, low: int, high: int) -> bool:
    return type(value) is int and low <= value <= high


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
