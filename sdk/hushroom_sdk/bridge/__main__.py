"""python -m hushroom_sdk.bridge stdio|tcp|socket -- COMMAND..."""

import importlib
import sys

from hushroom_sdk.bridge import handover
from hushroom_sdk.connection import open_socket

_LAST_WORDS_MS = 200


def main(arguments: list[str]) -> None:
    if len(arguments) < 3 or arguments[0] not in ("stdio", "tcp", "socket") or arguments[1] != "--":
        print(f"usage: {__doc__}", file=sys.stderr)
        raise SystemExit(2)
    if arguments[0] == "socket":
        handover.become(arguments[2:])
    relay = importlib.import_module(f"hushroom_sdk.bridge.{arguments[0]}").relay  # loads ZeroMQ
    referee = open_socket()
    try:
        child = relay(referee, arguments[2:])
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        referee.close(linger=_LAST_WORDS_MS)
    referee.context.term()
    child.exit_alike()


if __name__ == "__main__":
    main(sys.argv[1:])
