"""Build the site into dist/, and serve it if asked."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event

from builder.release import OutputError, site_files, write_site
from builder.server import PortError, Server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "dist", help="the folder to build into")
    parser.add_argument("--serve", action="store_true", help="serve the site on this computer until Ctrl+C")
    parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 takes any free port")
    options = parser.parse_args()
    try:
        write_site(site_files(), options.out)
        print(f"Built the site in {options.out}")
        if options.serve:
            with Server(options.out, options.port) as server, suppress(KeyboardInterrupt):
                print(f"Serving it at {server.url} (Ctrl+C stops)", flush=True)
                Event().wait()
    except (OutputError, PortError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
