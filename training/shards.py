"""Scenes rendered once and kept on disk, a thousand to a shard."""

from pathlib import Path

import numpy as np

from training.scenes import Scene, scene

SCENES_PER_SHARD = 1000
FIRST_DRILL = 10  # The shards from this one on are drills, and each of their scenes is drawn twice as often.


def render_shard(folder: Path, seed: int, number: int) -> None:
    labels = folder / f"shard-{number:03}.npz"
    if labels.exists():
        return
    first = (seed * 1000 + number) * SCENES_PER_SHARD
    scenes = [scene(first + index, drill=number >= FIRST_DRILL) for index in range(SCENES_PER_SHARD)]
    np.save(labels.with_suffix(".npy"), np.stack([s.picture for s in scenes]))
    np.savez(
        labels,
        dice=np.concatenate([s.dice for s in scenes]),
        dice_ends=np.cumsum([len(s.dice) for s in scenes]),
        decoys=np.concatenate([s.decoys for s in scenes]),
        decoy_ends=np.cumsum([len(s.decoys) for s in scenes]),
    )


def load_shards(folder: Path, count: int) -> list[Scene]:
    scenes: list[Scene] = []
    for number in range(count):
        labels = np.load(folder / f"shard-{number:03}.npz")
        pictures = np.asarray(np.load(folder / f"shard-{number:03}.npy", mmap_mode="r"))
        dice = np.split(labels["dice"], labels["dice_ends"][:-1])
        scenes += map(Scene, pictures, dice, np.split(labels["decoys"], labels["decoy_ends"][:-1]))
    return scenes
