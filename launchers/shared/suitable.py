"""Exits with 0 on a Python for which all the libraries in constraints.txt come ready-made."""

import sys
import sysconfig

NEWEST = 3, 15


def is_suitable() -> bool:
    is_usual_build = not sysconfig.get_config_var("Py_GIL_DISABLED") and sys.maxsize > 2**32
    is_windows_on_arm = sysconfig.get_platform() == "win-arm64"
    return (3, 11) <= sys.version_info[:2] <= NEWEST and is_usual_build and not is_windows_on_arm


if __name__ == "__main__":
    sys.exit(not is_suitable())
