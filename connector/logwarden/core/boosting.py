"""LightGBM, imported without its optional companions.

It imports scikit-learn and pandas wherever they are installed, which would treble the time that
every command takes to start. Its native interface, the only one used here, needs neither.
"""

import sys

_hidden = {"sklearn", "pandas"} - sys.modules.keys()
sys.modules |= dict.fromkeys(_hidden)  # type: ignore[arg-type]
try:
    import lightgbm
finally:
    for name in _hidden:
        del sys.modules[name]

__all__ = ["lightgbm"]
