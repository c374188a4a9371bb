"""Times peers and judges answers for paraxis_bench, which starts this script.

A request is a line of tab-separated fields: "family.method" of one of the servers, then its arguments.
The reply is a line with "ok" and the method's results, or with "error" and a message.
"""

import os
import sys
import traceback

from cmace.server import CmaceServer
from kmeans.server import KmeansServer
from pca.server import PcaServer
from scaling.server import ScalingServer
from svd.server import SvdServer
from tables.server import TablesServer


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints must not pass for a reply.

    servers = {
        "cmace": CmaceServer(),
        "kmeans": KmeansServer(),
        "pca": PcaServer(),
        "scaling": ScalingServer(),
        "svd": SvdServer(),
        "tables": TablesServer(),
    }
    for request in sys.stdin:
        name, *arguments = request.rstrip("\n").split("\t")
        try:
            family, method = name.split(".")
            reply = ["ok", *getattr(servers[family], method)(*arguments)]
        except Exception as failure:
            traceback.print_exc()
            reply = ["error", " ".join(f"{type(failure).__name__}: {failure}".split())]
        print(*reply, sep="\t", file=replies, flush=True)


if __name__ == "__main__":
    main()
