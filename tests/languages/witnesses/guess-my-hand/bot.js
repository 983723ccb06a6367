import { GuessMyHandBot, run } from "./hushroom.js";

class Witness extends GuessMyHandBot {
  /** @param {import("./hushroom.js").CardTurn} turn */
  async expose(turn) {
    console.log(`expose ${turn.number} ${this.seat} ${this.partner} : ${turn.hand.join(" ")}`);
    for (const { cards, correct } of turn.guesses) console.log(`scored ${cards[0]} ${correct}`);
    return "TH";
  }

  /** @param {import("./hushroom.js").CardTurn} turn */
  guess(turn) {
    console.log(`guess ${turn.unseen.length} : ${turn.exposedBy(this.partner).join(" ")}`);
    return new Set(turn.unseen.slice(0, turn.guessSize));
  }
}

await run(Witness);
