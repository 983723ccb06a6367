"""As North, it misbehaves in the way that its argument names. Every misdeed is bounded."""

import os
import signal
import sys
import time

import msgpack
import zmq
from plain_bot import PlainBot

MISDEED = sys.argv[1]


class Misbehaving(PlainBot):
    def hear(self, message):
        if message["type"] == "fault":
            print("told:", message["kind"])
        if MISDEED == "exit_at_start" and message.get("seat") == "N":
            os._exit(3)

    def answer(self, request, move):
        """In play, the misdeed comes with the second exposure."""
        late = MISDEED == "hang" and request["turn"] >= 2
        if self.start["seat"] != "N" or (request["id"] != 3 and not late):
            return super().answer(request, move)
        reply = msgpack.packb({"type": "move", "id": request["id"], "move": move})
        send = self.socket.send
        match MISDEED:
            case "illegal":
                self.send(type="move", id=3, move="1X")
            case "give_up":
                self.send(type="move", id=3, move=None, error="no idea")
            case "garbage":
                send(b"\xc1\xc1")
            case "json":
                send(b'{"type": "move"}')
            case "no_id":
                self.send(type="move", move=move)
            case "wrong_id":
                self.send(type="move", id=99, move=move)
            case "hello_again":
                self.hello()
            case "oversized":
                self.send(type="move", id=3, move="x" * 5_000_000)
            case "many_frames":
                self.socket.send_multipart([b"x" * 500] * 10_000)
            case "late":
                self.socket.poll(20_000)  # until the referee says that time is up
                send(reply)
            case "hang":
                time.sleep(20)
            case "exit":
                sys.exit("gave up on life")
            case "segfault":
                os.kill(os.getpid(), signal.SIGSEGV)
            case "hang_up":
                self.socket.close()
                time.sleep(20)
            case "flood_output":
                for _ in range(300):
                    print("x" * 100_000)
                send(reply)
            case "flood_messages":
                for _ in range(20_000):
                    send(reply)
        return None


bot = Misbehaving(zmq.REQ if MISDEED == "req_socket" else zmq.DEALER)
match MISDEED:
    case "never_connect":
        time.sleep(20)
    case "exit_before_hello":
        sys.exit(4)
    case "wrong_token":
        bot.hello(token="guess")
    case "wrong_version":
        bot.hello(protocol=2)
    case "move_before_hello":
        bot.send(type="move", id=1, move=1)
    case _:
        bot.hello()
bot.play()
