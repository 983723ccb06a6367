"""A bot for both games that uses only pyzmq and msgpack, as docs/protocol.md describes them."""

import json
import os
import random

import msgpack
import zmq

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]


class PlainBot:
    def __init__(self, kind=zmq.DEALER):
        self.socket = zmq.Context.instance().socket(kind)
        self.socket.linger = 0
        self.socket.connect(os.environ["HUSHROOM_ENDPOINT"])

    def send(self, **message):
        self.socket.send(msgpack.packb(message))

    def hello(self, **changes):
        self.send(
            **{"type": "hello", "protocol": 1, "token": os.environ["HUSHROOM_TOKEN"], **changes}
        )

    def play(self):
        while (message := msgpack.unpackb(self.socket.recv()))["type"] != "bye":
            self.hear(message)
            if message["type"] == "start":
                self.start, self.rng = message, random.Random(message["seed"])
                self.hand = list(message.get("hand", ()))
            elif message["type"] == "act":
                self.answer(message, self.choose(message))

    def hear(self, message):
        print(json.dumps(message))

    def answer(self, request, move):
        self.send(type="move", id=request["id"], move=move)

    def choose(self, request):
        if request["ask"] == "grab":
            handles = range(1, self.start["players"] + 1)
            return self.rng.choice([h for h in handles if h != request["forbidden"]])
        exposed = [card for _, card in request["exposed"]]
        self.hand = [card for card in self.hand if card not in exposed]
        if request["ask"] == "expose":
            return self.rng.choice(self.hand)
        return self.rng.sample(DECK, 13 - request["turn"])


if __name__ == "__main__":
    bot = PlainBot()
    bot.hello()
    bot.play()
