"""The .tourcast file: one JSON object that holds a format version and the project."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from tourcast.core.atomic import replacing
from tourcast.core.errors import TourcastError
from tourcast.core.limits import MAX_UNPACKED_BYTES
from tourcast.project.integrity import check_project
from tourcast.project.model import Project

SUFFIX = ".tourcast"
FORMAT_VERSION = 1
_FORMAT = "tourcast project"
_TOO_LARGE = f"a project can hold {MAX_UNPACKED_BYTES // 10**6} MB"


def save_project(project: Project, path: str | Path) -> None:
    """Defaults are written too, so that a later release's defaults cannot change the project."""
    head = f'{{"format":"{_FORMAT}","version":{FORMAT_VERSION},"project":'
    content = f"{head}{project.model_dump_json()}}}\n".encode()
    if len(content) > MAX_UNPACKED_BYTES:
        raise TourcastError(f"{Path(path).name} could not be saved: {_TOO_LARGE}.")
    with replacing(path) as draft:
        draft.write_bytes(content)


def load_project(path: str | Path) -> Project:
    path = Path(path)
    saved = _read(path)
    is_ours = isinstance(saved, dict) and saved.get("format") == _FORMAT
    if not is_ours or not isinstance(saved.get("version"), int):
        raise TourcastError(f"{path.name} is not a Tourcast project.")
    if saved["version"] > FORMAT_VERSION:
        raise TourcastError(
            f"{path.name} was saved by a newer Tourcast (format {saved['version']}): "
            "update Tourcast to open it."
        )
    try:
        project = Project.model_validate(saved.get("project"))
        check_project(project)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"])) or "project"
        cause = str(problem.get("ctx", {}).get("error") or problem["msg"]).rstrip(".")
        raise TourcastError(f"{path.name} is damaged at {field}: {cause}.") from None
    except TourcastError as error:
        raise TourcastError(f"{path.name} is damaged: {error}") from None
    return project


def _read(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_UNPACKED_BYTES:
            raise TourcastError(f"{path.name} is too large: {_TOO_LARGE}.")
        if not path.is_file():
            raise TourcastError(f"{path.name} is not a file.")
        content = path.read_bytes()
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise TourcastError(f"{path.name} could not be opened: {cause}.") from error
    try:
        return from_json(content.decode("utf-8-sig"), allow_inf_nan=False)
    except ValueError:
        raise TourcastError(
            f"{path.name} is damaged or cut short, or is not a Tourcast project."
        ) from None
