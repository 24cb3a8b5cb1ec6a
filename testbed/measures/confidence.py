"""Whether a tracker is wrong and does not say so."""

import numpy as np

from testbed.measures.onset import Onset, find_onset
from testbed.model.settings.protocol import OnsetRule

TOLERANCE = 4.0  # px; no smaller error is confidently wrong, and no larger uncertainty confident
UNCERTAINTIES = 3
IN_A_ROW = 10  # frames

_RULE = OnsetRule(bad_frames=IN_A_ROW, span=IN_A_ROW)


def overconfidence(error: np.ndarray, uncertainty: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """By frame: the error over the most that its uncertainty allows. Above 1 is confidently wrong.

    `unseen` is where a position was given for a hidden tag. No uncertainty is one of 0.
    """
    uncertainty = np.nan_to_num(uncertainty)
    ratio = np.nan_to_num(error) / np.maximum(TOLERANCE, UNCERTAINTIES * uncertainty)
    return np.where(unseen & (uncertainty <= TOLERANCE), np.inf, ratio)


def confident_onset(frames: np.ndarray, judged: np.ndarray, ratio: np.ndarray) -> Onset:
    """The first of ten confidently wrong frames in a row."""
    return find_onset(frames, judged, ratio > 1, np.zeros(len(frames), bool), _RULE)
