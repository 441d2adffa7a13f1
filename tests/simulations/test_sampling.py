"""The precision of the fast kernels, and the same result however the chunks are run."""

import tracemalloc
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest
from joblib import parallel_config
from scipy import stats

from simulations import Settings, de_moivre_laplace, kernels, lindeberg_levy, lyapunov, sampling
from simulations.settings import MOST_SUMMANDS
from simulations.tally import dkw_band

EVERY_WORD = np.arange(kernels.CELLS, dtype="<u2")
ONE_ROW = slice(0, 1)


def scripted(words: Any, fraction: float) -> Any:
    """A generator with the given raw words, whose every further uniform number is `fraction`."""
    raw = SimpleNamespace(random_raw=lambda count: words.view("<u8"))
    return SimpleNamespace(bit_generator=raw, random=lambda size: np.full(size, fraction))


def test_every_exponential_cell_is_within_half_a_cell_of_its_law() -> None:
    values = kernels.exponential(scripted(EVERY_WORD, 0.5), ONE_ROW, np.ones(1), kernels.CELLS)
    assert stats.ks_1samp(values, stats.expon.cdf).statistic < 8e-6


def test_exponential_bias_stays_negligible_in_the_longest_sum() -> None:
    body = -np.log(kernels.midpoints(EVERY_WORD[kernels.TAIL_CELLS :])).astype(np.float64)
    # The tail is drawn in full, and beyond its start it is exponential again.
    share = kernels.TAIL_CELLS / kernels.CELLS
    start = -np.log(share)
    mean = body.sum() / kernels.CELLS + share * (start + 1)
    square = np.sum(body**2) / kernels.CELLS + share * ((start + 1) ** 2 + 1)
    assert abs(mean - 1) * MOST_SUMMANDS**0.5 * stats.norm.pdf(0) < 5e-6
    assert abs(square - mean**2 - 1) < 1e-6


def test_the_exponential_tail_is_not_cut_off() -> None:
    deepest = kernels.exponential(scripted(np.zeros(4, "<u2"), 1 - 2**-53), ONE_ROW, np.ones(1), 4)
    assert deepest == pytest.approx(69 * np.log(2))
    values = kernels.exponential(np.random.default_rng(0), ONE_ROW, np.ones(1), 4_000_000)
    for level in (6, 8, 10, 12):
        assert stats.binomtest(int(np.sum(values > level)), values.size, np.exp(-level)).pvalue > 1e-4


@pytest.mark.parametrize("weights", [np.ones(7), np.full(8, 2.0), np.full(19, 0.5), np.linspace(1, 2, 16)], ids=len)
def test_each_exponential_summand_counts_once_with_its_own_weight(weights: np.ndarray) -> None:
    words = np.random.default_rng(2).integers(kernels.TAIL_CELLS, kernels.CELLS, (len(weights), 4), dtype=np.uint16)
    sums = kernels.exponential(scripted(words.ravel(), 0.5), slice(0, len(weights)), weights, 4)
    assert sums == pytest.approx(weights @ -np.log((words + 0.5) / kernels.CELLS), rel=1e-6)


def test_uniform_cells_are_centred() -> None:
    values = kernels.uniform(scripted(EVERY_WORD, 0), ONE_ROW, np.ones(1), kernels.CELLS)
    assert np.array_equal(np.sort(values), (np.arange(kernels.CELLS) + 0.5) / kernels.CELLS)


@pytest.mark.parametrize(("name", "last"), [("exponential", 1), ("exponential", 1.01), ("uniform", 1)])
def test_single_precision_sums_stay_close_to_double_precision_on_the_same_bits(name: str, last: float) -> None:
    rows, columns = kernels.MOST_ROWS, 4000
    words = np.random.default_rng(1).integers(kernels.CELLS, size=rows * columns, dtype=np.uint16)
    weights = np.linspace(1, last, rows) * rows**-0.5 * (1 if name == "exponential" else 12**0.5)
    middles = ((words if name == "exponential" else words ^ 2**15).reshape(rows, columns) + 0.5) / kernels.CELLS
    exact = weights @ (-np.log(middles) if name == "exponential" else middles)
    errors = getattr(kernels, name)(scripted(words, 0.5), slice(0, rows), weights, columns) - exact
    assert np.abs(errors).max() < 3e-5 < dkw_band(10**6, 0.001, 1) / 50
    assert abs(errors.mean()) < 1e-6


@pytest.mark.parametrize("p", [0, 1e-12, 1 / 256, 0.3, 1 - 1e-12, 1])
def test_bernoulli_ties_are_settled_at_exactly_p(p: float) -> None:
    def successes(fraction: float) -> float:
        rng = scripted(np.arange(256, dtype=np.uint8), fraction)
        return float(kernels.Bernoulli(np.array([p]))(rng, ONE_ROW, np.ones(1), 256).sum())

    whole, rest = divmod(256 * p, 1)
    assert successes(rest) == whole
    assert successes(np.nextafter(rest, 0)) == whole + (rest > 0)


@pytest.mark.parametrize("summands", ["expon", "uniform(scale=k)", "bernoulli(1/k)", "cauchy"])
def test_the_result_depends_on_the_seed_and_not_on_the_jobs(summands: str) -> None:
    one, three, other = (
        lyapunov(summands, Settings(sizes=(3, 50), repetitions=5001, seed=seed, jobs=jobs))
        for seed, jobs in ((7, 1), (7, 3), (8, 1))
    )
    assert one == three
    assert np.array_equal(one.tallies[1].counts, three.tallies[1].counts)
    assert one.tallies[1].counts.sum() == 5001
    assert one.rows != other.rows


def test_chunks_run_on_dask() -> None:
    distributed = pytest.importorskip("distributed")
    settings = Settings(sizes=(4, 32), repetitions=2000, jobs=2)
    # The scheduler always serves HTTP, even with no dashboard, so that too is kept on loopback.
    cluster = distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster), parallel_config(backend="dask"):
        remote = lindeberg_levy("gamma(2)", settings)
        assert cluster.workers[0].state.executed_count > 0
    assert remote == lindeberg_levy("gamma(2)", settings)


def test_memory_does_not_grow_with_the_repetitions(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sampling, "_SUMS_IN_FLIGHT", 2**19)
    repetitions = 10_000_000
    tracemalloc.start()
    try:
        result = lindeberg_levy("uniform", Settings(sizes=(1,), repetitions=repetitions, jobs=2))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.tallies[0].counts.sum() == repetitions
    assert peak < 4 * repetitions


def test_progress_rises_to_one() -> None:
    shares: list[float] = []
    de_moivre_laplace(0.5, Settings(sizes=(4,), repetitions=10_000, progress=shares.append))
    assert len(shares) > 1 and shares == sorted(shares) and shares[-1] == 1
