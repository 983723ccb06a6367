// It has the referee make every move. README.md shows the messages, and a legal move.

import { Bot, SUBSTITUTE, run } from "./hushroom.js";

class MyBot extends Bot {
  static game = "GAME_NAME";

  // Each game gets a new MyBot. `this.setup` is the `start` message.
  start() {}

  /** @param {import("./hushroom.js").Message} request */
  act(request) {
    // Return your own move here. Draw all chance from `this.rng`.
    return SUBSTITUTE;
  }
}

await run(MyBot);
