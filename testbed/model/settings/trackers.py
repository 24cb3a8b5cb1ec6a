"""Our own trackers' settings, which a scenario takes under their names."""

from rbfcore import AnchoredSettings, OracleSettings, RbfSettings

__all__ = ["AnchoredSettings", "OracleSettings", "RbfSettings"]
