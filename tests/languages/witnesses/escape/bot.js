import { EscapeBot, run } from "./hushroom.js";

class Stubborn extends EscapeBot {
  start() {
    console.log(`start ${this.seed} ${this.players} ${this.mode} ${this.maxTurns}`);
  }

  /** @param {import("./hushroom.js").EscapeTurn} turn */
  grab({ number, held, others, forbidden, timeMs }) {
    console.log(`grab ${number} ${held ?? 0} ${forbidden ?? 0} ${timeMs ?? 0} : ${others.join(" ")}`);
    if (number === 2) throw "no idea";
    return 2;
  }

  /** @param {import("./hushroom.js").Result} result */
  end({ outcome, score }) {
    console.log(`end ${outcome} ${score ?? "none"}`);
  }
}

await run(Stubborn);
