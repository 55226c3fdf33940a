"""Plain SVG line drawings."""

from html import escape

Point = tuple[float, float]

INK = "#2b2118"
FAINT = "#776c60"
RED = "#b3261e"
BLUE = "#1d4f91"
WOOD = "#dcb784"
PALE = "#f5ecd7"
WHITE = "#ffffff"


class Sketch:
    def __init__(self, title: str, width: float, height: float) -> None:
        self._title, self._width, self._height = title, width, height
        self._shapes: list[str] = []
        self.box((0, 0), width, height, WHITE, edge="none")
        self.text((20, 34), title, size=20, bold=True)

    def line(self, *points: Point, colour: str = INK, width: float = 2, dashed: bool = False) -> None:
        dashes = ' stroke-dasharray="6 5"' if dashed else ""
        self._shapes.append(
            f'<polyline points="{_points(points)}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>'
        )

    def shape(self, *points: Point, fill: str, edge: str = INK) -> None:
        self._shapes.append(f'<polygon points="{_points(points)}" fill="{fill}" stroke="{edge}" stroke-width="1.5"/>')

    def box(self, corner: Point, width: float, height: float, fill: str, edge: str = INK) -> None:
        x, y = corner
        self.shape((x, y), (x + width, y), (x + width, y + height), (x, y + height), fill=fill, edge=edge)

    def disc(self, centre: Point, radius: float, fill: str, edge: str = INK) -> None:
        x, y = centre
        self._shapes.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}" stroke="{edge}"/>')

    def text(
        self, at: Point, words: str, anchor: str = "start", size: float = 14, colour: str = INK, bold: bool = False
    ) -> None:
        weight = ' font-weight="bold"' if bold else ""
        self._shapes.append(
            f'<text x="{at[0]:.1f}" y="{at[1]:.1f}" text-anchor="{anchor}" font-size="{size}" fill="{colour}"{weight}>'
            f"{escape(words)}</text>"
        )

    def measure(self, start: Point, end: Point, words: str) -> None:
        """A level or upright dimension line, with its label above it or to its right."""
        level = start[1] == end[1]
        across, down = (0, 5) if level else (5, 0)
        self.line(start, end, colour=BLUE, width=1)
        for x, y in (start, end):
            self.line((x - across, y - down), (x + across, y + down), colour=BLUE, width=1)
        x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        self.text((x, y - 7) if level else (x + 9, y + 5), words, "middle" if level else "start", colour=BLUE)

    def svg(self) -> str:
        size = f'width="{self._width:g}" height="{self._height:g}" viewBox="0 0 {self._width:g} {self._height:g}"'
        opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="Helvetica, Arial, sans-serif">'
        return "\n".join([opening, f"<title>{escape(self._title)}</title>", *self._shapes, "</svg>\n"])


def _points(points: tuple[Point, ...]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
