"""Runs one job: `python -m sarcflow.pipeline.run ORDER`.

The log goes to standard output. Progress and errors go to standard error, for the user to see.
"""

import importlib
import logging
import sys
from pathlib import Path

from sarcflow.errors import SarcflowError
from sarcflow.files import atomic, read_json
from sarcflow.lazy import collect_garbage_rarely
from sarcflow.pipeline.digests import digest

log = logging.getLogger("sarcflow")


def run(order_file: Path) -> None:
    order = read_json(order_file)
    log.info("%s for %s", order["task"], order["folder"])
    with atomic(Path(order["folder"])) as folder:
        folder.mkdir()
        importlib.import_module(order["task"]).run(folder, **order["arguments"])
        # What was made from other content must not be kept under this key.
        for path, planned in order["digests"].items():
            if digest(Path(path)) != planned:
                raise SarcflowError(f"{path} changed during the run. Start it again.")
    log.info("done")


def main() -> None:
    collect_garbage_rarely()
    logging.basicConfig(stream=sys.stdout, format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    try:
        run(Path(sys.argv[1]))
    except SarcflowError as error:
        log.error("Error: %s", error)
        sys.exit(f"Error: {error}")
    except Exception:
        log.exception("Unexpected error")
        raise


if __name__ == "__main__":
    main()
