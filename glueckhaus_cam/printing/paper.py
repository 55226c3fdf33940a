"""Paper sizes, in points. They stand apart so that the pages can list them without loading ReportLab."""

MM = 72 / 25.4

PAPERS = {"a4": (210 * MM, 297 * MM), "letter": (612.0, 792.0)}
