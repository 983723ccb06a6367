"""python -m hushroom_sdk.bridge stdio|tcp -- COMMAND..."""

import sys

from hushroom_sdk.bridge import stdio, tcp
from hushroom_sdk.connection import open_socket

_RELAYS = {"stdio": stdio.relay, "tcp": tcp.relay}
_LAST_WORDS_MS = 200


def main(arguments: list[str]) -> None:
    if len(arguments) < 3 or arguments[0] not in _RELAYS or arguments[1] != "--":
        print(f"usage: {__doc__}", file=sys.stderr)
        raise SystemExit(2)
    referee = open_socket()
    try:
        child = _RELAYS[arguments[0]](referee, arguments[2:])
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        referee.close(linger=_LAST_WORDS_MS)
    referee.context.term()
    child.exit_alike()


if __name__ == "__main__":
    main(sys.argv[1:])
