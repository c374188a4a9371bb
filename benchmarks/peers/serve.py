"""Times peers and judges answers for paraxis_bench, which starts this script.

A request is a line of tab-separated fields: "family.method" of one of the servers, then its arguments.
The reply is a line with "ok" and the method's results, with "absent" and a library that is not installed,
or with "error" and a message.
"""

import os
import sys
import traceback
from functools import cache
from importlib import import_module


@cache
def server_of(family: str) -> object:
    """Imported on first use, so that a library that one family lacks does not stop the others."""
    return getattr(import_module(f"{family}.server"), f"{family.capitalize()}Server")()


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints must not pass for a reply.

    for request in sys.stdin:
        name, *arguments = request.rstrip("\n").split("\t")
        try:
            family, method = name.split(".")
            reply = ["ok", *getattr(server_of(family), method)(*arguments)]
        except ModuleNotFoundError as missing:
            reply = ["absent", missing.name]
        except Exception as failure:
            traceback.print_exc()
            reply = ["error", " ".join(f"{type(failure).__name__}: {failure}".split())]
        print(*reply, sep="\t", file=replies, flush=True)


if __name__ == "__main__":
    main()
