"""A link names a seed, so these draws are part of the link's format. The fingerprints are those of version 1."""

import hashlib
import math

import numpy as np
import pytest

import robust_core as rc
from robust_core.simulation.samples import SAMPLES, tasting

DRAWS = [
    ({}, "4165eec0b7ae"),
    ({"attack": "cut", "gamma": 0.2, "seed": 3}, "60d4f519035f"),
    ({"attack": "whole_cut", "gamma": 0.2, "seed": 3}, "d86d2c4ec47a"),
    ({"attack": "budget_cut", "gamma": 0.2, "seed": 3}, "c3b66bccab66"),
    ({"attack": "insertion", "gamma": 0.2, "seed": 3}, "d88214de5eaa"),
    ({"attack": "rewire", "gamma": 0.2, "seed": 3}, "ced5cf7c9a89"),
    ({"attack": "random", "gamma": 0.2, "seed": 3}, "9ef02273f6bb"),
    ({"attack": "flip", "gamma": 0.2, "seed": 3}, "fecd3a0f217d"),
    ({"attack": "flatten", "gamma": 0.2, "seed": 3}, "86833b36fb7e"),
    ({"attack": "false_weights", "gamma": 0.2, "seed": 3}, "594a64944f5f"),
    ({"attack": "promote", "gamma": 0.2, "seed": 3}, "edad33f4a596"),
    ({"attack": "bury", "gamma": 0.2, "seed": 3}, "6c2cd877f7f0"),
    ({"attack": "stuffing", "gamma": 0.2, "seed": 3}, "08bd98bfd08f"),
    ({"attack": "stealth", "gamma": 0.2, "seed": 3}, "8b79f287268c"),
    ({"graph": "complete", "seed": 1}, "133e2e653d3e"),
    ({"graph": "regular", "seed": 1}, "1828863ab5fb"),
    ({"graph": "communities", "seed": 1}, "cc93eb3e142e"),
    ({"graph": "hubs", "seed": 1}, "863b74df8aba"),
    ({"weights": "lognormal", "L": 3}, "ee20e8ad2a40"),
    ({"weights": "skewed", "skew": 4, "n": 12, "p": 0.7, "alpha": 0.3}, "484b4d7e8d13"),
    ({"L": math.inf}, "b7e08d301fc9"),
    # The first three differ under the binomial sampler of NumPy 2.5.
    ({"seed": 157}, "58b4ae3701ef"),
    ({"L": 300, "seed": 873}, "7807db13a7b8"),
    ({"L": 10000, "seed": 318}, "1df9d3d98bde"),
    ({"L": 10**12}, "64a56a0ea33f"),
    ({"n": 2100, "gamma": 0}, "bbcb2b9d3c76"),
    ({"n": 8, "graph": "complete", "attack": "puppets", "votes": 60, "voters": 60}, "cc33df36d955"),
    ({"attack": "puppets"}, "7a21cef09d8e"),
]
ATTACKED_VOTES = {
    "cut": "1b1a64010b1a",
    "insertion": "5f537ea33034",
    "rewire": "c1317bccca1e",
    "stuffing": "8cdb3cecee76",
}
SAMPLE_FILES = {"rigged": "8c1c164e01d9", "honest": "ebf0b60cab64", "thin": "b116ca3e5c95", "arena": "c14511046c48"}


def fingerprint(scenario):
    data = scenario.data
    parts = data.a, data.b, data.wins_a, data.wins_b, scenario.is_corrupted, scenario.weights
    return hashlib.sha256(np.concatenate(parts).round(8).astype("<f8").tobytes()).hexdigest()[:12]


@pytest.mark.parametrize(("setting", "expected"), DRAWS, ids=str)
def test_a_seed_gives_the_draw_that_it_always_gave(setting, expected):
    assert fingerprint(rc.simulate(**setting)) == expected


@pytest.mark.parametrize("attack", ATTACKED_VOTES)
def test_so_does_an_attack_on_votes(attack):
    scenario = rc.simulate(truth=rc.rank(tasting(), "asr"), p=0.6, gamma=0.3, attack=attack)
    assert fingerprint(scenario) == ATTACKED_VOTES[attack]


@pytest.mark.parametrize("name", SAMPLE_FILES)
def test_a_sample_file_stays_the_same(name):
    text = SAMPLES[name].make().to_csv(lineterminator="\n")
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == SAMPLE_FILES[name]
