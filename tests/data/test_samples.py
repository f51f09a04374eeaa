import numpy as np
import pandas as pd
import pytest

from satpred.data.samples.catalogue import SAMPLES
from satpred.data.samples.irrigation import ITEMS, STATEMENTS


@pytest.fixture(params=SAMPLES.values(), ids=list(SAMPLES))
def sample(request):
    return request.param


def observed(sample, frame):
    target = frame[sample.target]
    return (target if sample.event is None else target == sample.event).to_numpy(float)


def test_a_seed_fixes_the_table(sample):
    first = sample.generate(seed=3, rows=200)
    pd.testing.assert_frame_equal(first, sample.generate(seed=3, rows=200))
    assert not first.equals(sample.generate(seed=4, rows=200))


def test_it_is_called_synthetic_and_is_as_described(sample):
    frame = sample.generate()
    assert "synthetic" in str(sample.title)
    assert f"{len(frame):,}" in str(sample.description)
    assert frame[sample.id_column].is_unique
    assert 4 <= frame[sample.group_column].nunique() <= 5
    assert 0.002 < frame.isna().to_numpy().mean() < 0.05


def test_outcomes_average_to_the_expected_value_at_every_level(sample):
    frame = sample.generate(rows=20_000)
    expected = sample.expected(frame)
    errors = pd.Series(observed(sample, frame) - expected).groupby(pd.qcut(expected, 5).codes)
    assert (errors.mean().abs() < 4 * errors.sem()).all()


def test_only_the_planted_columns_move_the_outcome_and_in_the_listed_order(sample):
    frame = sample.generate(rows=20_000)
    expected = sample.expected(frame)
    moved = {
        name: np.var(sample.expected(frame.assign(**{name: frame[name].array[::-1]})) - expected)
        for name in frame
    }
    ranked = sorted((name for name in moved if moved[name]), key=moved.get, reverse=True)
    assert ranked == [effect.column for effect in sample.effects]


def test_effects_point_the_way_they_say(sample):
    frame = sample.generate(rows=300)
    bad_sign = -1 if sample.event is None else 1
    for effect in sample.effects:
        means = pd.Series(
            {
                value: sample.expected(frame.assign(**{effect.column: value})).mean()
                for value in sorted(frame[effect.column].dropna().unique()[:8])
            }
        )
        if effect.direction:
            assert (effect.direction * means).is_monotonic_increasing
        else:
            assert (bad_sign * means).idxmax() == effect.worst


def test_noise_columns_do_not_go_with_the_outcome(sample):
    frame = sample.generate(rows=20_000)
    for name in sample.noise:
        codes = pd.factorize(frame[name], sort=True)[0]
        assert abs(np.corrcoef(codes, sample.expected(frame))[0, 1]) < 0.025


def test_irrigation_items_go_most_with_their_own_scale():
    correlations = SAMPLES["irrigation"].generate()[list(ITEMS.values())].corr()
    assert len(correlations) == 30
    for scale in STATEMENTS:
        own = correlations.columns.str.startswith(scale)
        assert correlations.loc[own, own].min(axis=None) > 0.35
        assert 0.05 < correlations.loc[own, ~own].mean(axis=None) < 0.25


def test_a_straight_line_misses_part_of_the_irrigation_score():
    sample = SAMPLES["irrigation"]
    frame = sample.generate(rows=5_000)
    expected = sample.expected(frame)
    columns = pd.get_dummies(frame[[effect.column for effect in sample.effects]]).fillna(3)
    missed = np.linalg.lstsq(columns.to_numpy(float), expected)[1]
    assert 0.08 < missed[0] / (len(expected) * expected.var()) < 0.3
