"""Choose the fit that an index scores with: its own, or the one that ships with meshdex."""

import logging
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from meshdex.arrays import Floats
from meshdex.encoding.presets import DEFAULT_ENCODER, MESH_STATIC, same_model
from meshdex.methods.calibrated.background import Background
from meshdex.methods.calibrated.scorer import Scorer
from meshdex.methods.fit_file import Calibration, read_calibration
from meshdex.methods.suggestion import SuggestionModel
from meshdex_client.errors import InputError, StorageError

logger = logging.getLogger(__name__)

_SHIPPED = (DEFAULT_ENCODER, MESH_STATIC)


@dataclass(frozen=True)
class Fit:
    background: Background
    scorer: Scorer
    suggestion: SuggestionModel
    warning: str = ""

    def warn(self) -> "Fit":
        if self.warning:
            logger.warning(self.warning)
        return self


def choose_fit(own: Calibration | None, encoder: str, fingerprint: Floats) -> Fit:
    shipped = (fit for fit in map(_shipped, _SHIPPED) if same_model(fit.fingerprint, fingerprint))
    calibration = own or next(shipped, _shipped(DEFAULT_ENCODER))
    if same_model(calibration.fingerprint, fingerprint):
        return Fit(calibration.background, calibration.scorer, calibration.suggestion)
    return Fit(
        calibration.background,
        calibration.any_encoder_scorer,
        calibration.any_encoder_suggestion,
        f"There is no fit for the encoder {encoder}, so probabilities come from terms and known "
        "headings, without similarity. `meshdex calibrate` fits one.",
    )


@lru_cache(maxsize=4)
def read_own_fit(data: bytes) -> Calibration:
    try:
        return read_calibration(data, "The index's fit")
    except InputError as error:
        raise StorageError(f"{error} `meshdex calibrate --reset` removes it.") from error


@cache
def _shipped(encoder: str) -> Calibration:
    name = f"{encoder}.npz"
    return read_calibration(files(__package__).joinpath(name).read_bytes(), name)
