"""Launches the `holdless` command. It is not in `gateway`, which may be the name that is taken."""

import importlib
import sys

from holdless.installation import Shadowed, check_packages


def main() -> None:
    try:
        check_packages()
    except Shadowed as error:
        sys.exit(str(error))
    importlib.import_module("gateway.cli.main").main()


if __name__ == "__main__":
    main()
