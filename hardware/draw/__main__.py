"""python -m hardware.draw"""

from pathlib import Path

import click

from glueckhaus_cam.camera.backends.profile import profiles
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.settings import Settings, load_settings
from hardware.draw import board, stand, tables, wiring
from hardware.draw.optics import FieldOfView, SideView, Tray, cameras, wide_view

FOLDER = Path(__file__).parents[1]
CAMERA = "module-3"
TRAY_MM = click.IntRange(100, 600)
SQUARE_MM = click.IntRange(board.MIN_SQUARE_MM, board.MAX_SQUARE_MM)


def drawn_texts(settings: Settings, tray: Tray, camera: str, square_mm: float) -> dict[str, str]:
    """Each picture and page, by its name in hardware/."""
    pages = {page.name: tables.fill(page.read_text("utf-8"), settings, tray, square_mm) for page in FOLDER.glob("*.md")}
    return pages | {
        "wiring-indoor.svg": wiring.indoor_picture(settings),
        "wiring-daylight.svg": wiring.daylight_picture(settings),
        "wiring-strip.svg": wiring.strip_picture(settings),
        "stand.svg": stand.stand_picture(FieldOfView(profiles()[camera], tray)),
        "stand-at-the-side.svg": stand.side_stand_picture(SideView(FieldOfView(profiles()[camera], tray))),
        "stand-with-board.svg": stand.stand_picture(wide_view(camera, tray, square_mm)),
        "frame.svg": board.frame_picture(square_mm),
    }


@click.command()
@click.option(
    "--data", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Draw these settings' pins."
)
@click.option("--camera", type=click.Choice(cameras()), default=CAMERA, show_default=True)
@click.option("--tray", type=(TRAY_MM, TRAY_MM), metavar="LENGTH WIDTH", help="The tray's inside, in millimetres.")
@click.option("--square-mm", type=SQUARE_MM, default=board.SQUARE_MM, show_default=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=FOLDER, help="Default: hardware/.")
def command(data: Path | None, camera: str, tray: tuple[int, int] | None, square_mm: int, out: Path) -> None:
    """Make the drawings and tables for your own pins, camera, tray and board."""
    try:
        settings = load_settings(data) if data else Settings()
        texts = drawn_texts(settings, Tray(max(tray), min(tray)) if tray else Tray(), camera, square_mm)
        out.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (out / name).write_text(text, "utf-8", newline="\n")
        (out / "drilling-template.pdf").write_bytes(board.drilling_template(square_mm))
    except (BadInputError, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Drawn in {out}")


if __name__ == "__main__":
    command()
