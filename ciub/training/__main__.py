"""The command behind `make train`."""

from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ciub.parallel import MOST_WORKERS, cores, worker_pool
from ciub.training.run import Plan, begin, play_round, save, saved_progress
from domain.bots.model.model import WEIGHTS

_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.option("--seed", type=click.IntRange(0), default=Plan.seed)
@click.option("--rounds", type=click.IntRange(1), default=Plan.rounds, help="Of self-play.")
@click.option(
    "--skill-rounds",
    type=click.IntRange(1),
    default=Plan.skill_rounds,
    help="Between all levels, for the review.",
)
@click.option("--matches", type=click.IntRange(1), default=Plan.matches, help="In each round.")
@click.option(
    "--most-dice",
    type=click.IntRange(5, 14),
    default=Plan.most_dice,
    help="The odds network learns all hands up to this size, and some larger ones.",
)
@click.option("--odds-steps", type=click.IntRange(10), default=Plan.odds_steps)
@click.option(
    "--workers", type=click.IntRange(1, MOST_WORKERS), help="[default: one for each core]"
)
@click.option("--checkpoint", type=_FILE, default="build/training.pickle")
@click.option("--out", type=_FILE, default=str(WEIGHTS), show_default="the package's weights")
def train(workers: int | None, checkpoint: Path, out: Path, **settings: int) -> None:
    """Makes CHAMPION's weights from self-play. After an interruption, run it again to go on."""
    plan, progress = Plan(**settings), saved_progress(checkpoint)
    if progress and progress.plan != plan:
        raise click.ClickException(
            f"{checkpoint} is of another run, {progress.plan}. Delete it, or name another."
        )
    with worker_pool(workers or cores()) as pool, threadpool_limits(1):
        if progress is None:
            click.echo("Learning the odds of the cards", err=True)
            save(progress := begin(plan, pool), checkpoint)
        total, done = plan.all_rounds * plan.matches, progress.rounds * plan.matches
        with tqdm(total=total, initial=done, unit=" matches", smoothing=0) as bar:
            while progress.rounds < plan.all_rounds:
                play_round(progress, pool, bar.update)
                save(progress, checkpoint)
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("wb") as file:
        np.savez(file, allow_pickle=False, **progress.weights)
    click.echo(f"Wrote {out}")


if __name__ == "__main__":
    train()
