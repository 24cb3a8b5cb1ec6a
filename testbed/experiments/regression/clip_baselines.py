"""One file with a baseline for each clip of a folder."""

from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError

from rbfcore.errors import InputError
from testbed.experiments.regression.baseline import Baseline
from testbed.io.writing import write_text
from testbed.model.settings.base import Settings


class ClipBaselines(Settings):
    format: Literal["rbftrack baselines of clips"] = "rbftrack baselines of clips"
    version: Literal[1] = 1
    clips: dict[str, Baseline]

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except (ValidationError, InputError):
            raise InputError(f"{path} is not the baseline of a folder of clips") from None

    def save(self, path: Path) -> None:
        if path.exists():
            self.load(path)  # only ever replace a baseline
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, [self.model_dump_json(indent=2), "\n"], force=True)
