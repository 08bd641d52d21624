"""The `chef` process."""

import atexit
import gc


def run() -> None:
    # Otherwise a third of a short command goes on searching the imported modules for garbage, most of it at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    from chef.cli.main import main

    main(prog_name="chef")


if __name__ == "__main__":
    run()
