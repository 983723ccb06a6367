// Play at random. To do better, let the card that you expose tell partner about the rest.

import { GuessMyHandBot, run } from "./hushroom.js";

class MyBot extends GuessMyHandBot {
  /** @param {import("./hushroom.js").CardTurn} turn */
  expose(turn) {
    return this.rng.choice(turn.hand);
  }

  /** @param {import("./hushroom.js").CardTurn} turn */
  guess(turn) {
    // turn.exposedBy(this.partner) is what partner has shown.
    return this.rng.sample(turn.unseen, turn.guessSize);
  }
}

await run(MyBot);
