"""A loopback endpoint, for ZeroMQ ports that have no real ipc."""

import os
from collections.abc import Sequence

import zmq

from hushroom_protocol import ENDPOINT_VARIABLE
from hushroom_sdk.bridge.child import Child


def relay(referee: zmq.Socket[bytes], command: Sequence[str]) -> Child:
    """Pass frames both ways, unread, until the bot exits."""
    with referee.context.socket(zmq.ROUTER) as local:
        local.linger = 0
        local.bind("tcp://127.0.0.1:*")
        child = Child(command, environment=_environment(local.getsockopt_string(zmq.LAST_ENDPOINT)))
        poller = zmq.Poller()
        for source in (referee, local, child.signalled):
            poller.register(source, zmq.POLLIN)
        bot: bytes | None = None
        while True:
            ready = dict(poller.poll())
            if local in ready:
                sender, *frames = local.recv_multipart()
                bot = bot or sender  # without a sandbox, others can reach this port too
                if sender == bot:
                    referee.send_multipart(frames)
            elif child.signalled in ready and child.has_exited():
                return child
            if referee in ready:
                frame = referee.recv()
                if bot is not None:
                    local.send_multipart([bot, frame])


def _environment(endpoint: str) -> dict[str, str]:
    # CURVE keys are for the link to the referee, and would make the bot's handshake with us fail.
    kept = {k: v for k, v in os.environ.items() if not k.startswith("HUSHROOM_CURVE_")}
    return kept | {ENDPOINT_VARIABLE: endpoint}
