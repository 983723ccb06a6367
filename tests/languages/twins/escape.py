"""The strategy of escape/g1c, on the SDK."""

from hushroom_sdk import EscapeBot


class Twin(EscapeBot):
    state = 0

    def grab(self, turn):
        if not turn.others:
            return turn.held or 1
        self.state = (self.state * 75 + 74 + turn.others[0]) % 65537
        return (turn.held + self.state % (self.players - 1)) % self.players + 1


Twin.run()
