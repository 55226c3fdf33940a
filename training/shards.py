"""Scenes rendered once and kept on disk, a thousand to a shard."""

from pathlib import Path

import numpy as np

from training import blind_spots, side_views
from training.scenes import LabelledScene, cluttered_scene, overhead_scene, scene

SCENES_PER_SHARD = 1000
PLAIN, DRILLS, CLUTTER, OVERHEAD = [*range(10)], [*range(10, 15)], [*range(15, 22)], [*range(22, 30)]  # Shards.
MORE_CLUTTER = [*range(30, 36)]
BLIND_SPOTS, GLOSSY, WORN = [36, 37], 38, [39, 40]
SIDE_VIEWS = [41, 42]


def _scene(shard: int, seed: int) -> LabelledScene:
    if shard in BLIND_SPOTS:
        return blind_spots.scene(seed)
    if shard == GLOSSY:
        return blind_spots.glossy_scene(seed)
    if shard in WORN:
        return blind_spots.worn_scene(seed)
    if shard in SIDE_VIEWS:
        return side_views.scene(seed)
    if shard in OVERHEAD:
        return overhead_scene(seed)
    return cluttered_scene(seed) if shard in CLUTTER + MORE_CLUTTER else scene(seed, shard in DRILLS)


def render_shard(folder: Path, seed: int, number: int) -> None:
    labels = folder / f"shard-{number:03}.npz"
    if labels.exists():
        return
    first = (seed * 1000 + number) * SCENES_PER_SHARD
    seeds = range(first, first + SCENES_PER_SHARD)
    scenes = [_scene(number, each) for each in seeds]
    np.save(labels.with_suffix(".npy"), np.stack([s.picture for s in scenes]))
    np.savez(
        labels,
        dice=np.concatenate([s.dice for s in scenes]),
        dice_ends=np.cumsum([len(s.dice) for s in scenes]),
        decoys=np.concatenate([s.decoys for s in scenes]),
        decoy_ends=np.cumsum([len(s.decoys) for s in scenes]),
    )


def load_shard(folder: Path, number: int) -> list[LabelledScene]:
    labels = np.load(folder / f"shard-{number:03}.npz")
    pictures = np.asarray(np.load(folder / f"shard-{number:03}.npy", mmap_mode="r"))
    dice = np.split(labels["dice"], labels["dice_ends"][:-1])
    return [*map(LabelledScene, pictures, dice, np.split(labels["decoys"], labels["decoy_ends"][:-1]))]
