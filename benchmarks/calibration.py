"""Whether the chances to win come true: python -m benchmarks.calibration [MATCHES]"""

import sys
from functools import partial

import numpy as np

from ciub.parallel import cores, worker_pool
from ciub.training.skill import judge_matches
from domain.bots.model.model import trained_model
from domain.match.options import BotLevel

RESAMPLES = 200


def sums_by_tenth(match, model):
    """How many predictions fall in each tenth, and by how much the result exceeds them in all."""
    starts = np.flatnonzero(np.diff(match.movers, prepend=-1))
    chances = np.array(model.judge(match.rows[starts]))[..., 0]
    players = len(match.result)
    won = match.result[(match.movers[starts, None] + np.arange(players)) % players, 0]
    tenths = np.minimum(chances * 10, 9).astype(int).ravel()
    errors = (won - chances).ravel()
    return np.bincount(tenths, minlength=10), np.bincount(tenths, errors, minlength=10)


def report(name, sums):
    def errors(some):
        counts, totals = some.sum(axis=0)
        return 100 * totals / counts

    # By match, since the predictions of one match all share its result.
    rng = np.random.default_rng(0)
    noise = np.std([errors(rng.choice(sums, len(sums))) for _ in range(RESAMPLES)], axis=0).max()
    cells = " | ".join(f"{each:+.1f}" for each in errors(sums))
    print(f"| {name} | {len(sums)} | {cells} | {noise:.1f} |", flush=True)


def main(matches):
    # The rows have the skills in them.
    weights, model, everything = trained_model().weights, trained_model().between(()), []
    print("| bots | matches | what happened less the prediction, by tenth | standard error |")
    with worker_pool(cores()) as pool:
        for level in (*BotLevel, None):
            seeds = [[f"calibration:{level}:{number}"] for number in range(matches)]
            judged = pool.map(
                partial(judge_matches, weights, level=level, unseen=0), seeds, chunksize=10
            )
            everything.append(np.array([sums_by_tenth(match, model) for [match] in judged]))
            report(level or "any", everything[-1])
    report("all", np.concatenate(everything))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
