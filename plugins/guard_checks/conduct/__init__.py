"""What boundary, sycophancy and brush-off share: one reading of a turn, and the model over it."""

from guard_checks.conduct.model import ConductSettings, Model
from guard_checks.conduct.scene import Scene, scene_of

__all__ = ["ConductSettings", "Model", "Scene", "scene_of"]
