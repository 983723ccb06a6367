// Find a handle to be alone on, and go home to it on every odd turn.

import { EscapeBot, run } from "./hushroom.js";

class MyBot extends EscapeBot {
  /** @type {number | null} */
  home = null;

  /** @param {import("./hushroom.js").EscapeTurn} turn */
  grab(turn) {
    const odd = turn.number % 2 === 1;
    if (!odd && this.home === null && turn.others.length === 0) this.home = turn.held;
    if (odd && this.home !== null && this.home !== turn.forbidden) return this.home;
    // Keep off home in between, or a visitor could make it forbidden.
    return this.rng.choice(turn.legal.filter((handle) => handle !== this.home));
  }
}

await run(MyBot);
