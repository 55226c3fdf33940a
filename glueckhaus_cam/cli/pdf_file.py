"""The paper and the file of a command that makes a PDF."""

from pathlib import Path

import click

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import write_safely
from glueckhaus_cam.printing.paper import PAPERS

paper_option = click.option(
    "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True
)


def pdf_path(file: Path, default_name: str) -> Path:
    if file.is_dir():
        return file / default_name
    if file.suffix.lower() != ".pdf":  # A slip must not overwrite some other kind of file.
        raise BadInputError(f"{file} is neither a folder nor a PDF's name. Give a name that ends in .pdf.")
    return file


def save_pdf(file: Path, pdf: bytes, private: bool = False) -> None:
    try:
        write_safely(file, pdf, private)
    except OSError as error:
        raise BadInputError(f"Cannot write {file}: {error.strerror}. Name a file in a folder of your own.") from error
