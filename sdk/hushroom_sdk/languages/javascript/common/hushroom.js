// Hushroom's JavaScript SDK, for protocol 1. hushroom.d.ts describes what it exports.

import { decode, encode } from "@msgpack/msgpack";
import { Dealer } from "zeromq";

export const RANKS = "23456789TJQKA";
export const SUITS = "CDHS";
export const SEATS = Object.freeze(["N", "E", "S", "W"]);
export const DECK = Object.freeze([...SUITS].flatMap((suit) => [...RANKS].map((r) => r + suit)));

export const SUBSTITUTE = Symbol("substitute");

export class Rng {
  #state;

  constructor(seed) {
    this.#state = seed >>> 0;
  }

  random() {
    // A counter, scrambled by MurmurHash3's finaliser.
    let bits = (this.#state = (this.#state + 0x9e3779b9) >>> 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  below(bound) {
    return Math.floor(this.random() * bound);
  }

  choice(items) {
    if (items.length === 0) throw new RangeError("cannot choose from an empty list");
    return items[this.below(items.length)];
  }

  sample(items, count) {
    const rest = [...items];
    if (count > rest.length) throw new RangeError(`cannot sample ${count} of ${rest.length} items`);
    return Array.from({ length: count }, () => rest.splice(this.below(rest.length), 1)[0]);
  }
}

export class Bot {
  constructor(setup) {
    if (!setup) throw new TypeError("a bot's constructor must call super(setup)");
    this.setup = setup;
    this.parameters = setup.parameters ?? {};
    this.seed = setup.seed;
    this.rng = new Rng(setup.seed);
  }

  start() {}

  end() {}
}

export class EscapeBot extends Bot {
  static game = "escape";

  players = this.setup.players;
  mode = this.setup.mode;
  maxTurns = this.setup.max_turns;

  act({ turn, held, others, forbidden, time_ms }) {
    const handles = Array.from({ length: this.players }, (_, index) => index + 1);
    const legal = handles.filter((handle) => handle !== forbidden);
    return this.grab({ number: turn, held, others, forbidden, legal, timeMs: time_ms });
  }
}

export class GuessMyHandBot extends Bot {
  static game = "guess-my-hand";

  seat = this.setup.seat;
  partner = SEATS.at(SEATS.indexOf(this.seat) - 2);
  dealt = Object.freeze([...this.setup.hand]);
  #history = [];
  #guesses = [];
  #unscored = null;

  async act(request) {
    this.#history.push(...request.exposed);
    if (this.#unscored) this.#guesses.push({ cards: this.#unscored, correct: request.correct });
    this.#unscored = null;
    const turn = this.#turn(request);
    if (request.ask === "expose") return this.expose(turn);
    this.#unscored = []; // so that `guesses` keeps one entry a turn if guess() throws
    const guess = await this.guess(turn);
    if (!Array.isArray(guess) && !(guess instanceof Set)) return guess; // the referee explains
    this.#unscored = [...guess];
    return this.#unscored;
  }

  #turn(request) {
    const history = this.#history.map((pair) => [...pair]);
    const exposed = new Set(history.map(([, card]) => card));
    return {
      number: request.turn,
      guessSize: 13 - request.turn,
      hand: this.dealt.filter((card) => !exposed.has(card)),
      unseen: DECK.filter((card) => !exposed.has(card) && !this.dealt.includes(card)),
      history,
      guesses: this.#guesses.map(({ cards, correct }) => ({ cards: [...cards], correct })),
      timeMs: request.time_ms,
      exposedBy: (seat) => history.filter(([owner]) => owner === seat).map(([, card]) => card),
    };
  }
}

const CONNECTING = `connecting to ${process.env.HUSHROOM_ENDPOINT}`;
const NOBODY_ANSWERS =
  `hushroom: still ${CONNECTING}, but nobody answers. Unless the referee is waiting for other ` +
  "seats, start it, and use the variables that it prints, which are new each time.";

export async function run(...botClasses) {
  const socket = await connect(botClasses[0].name);
  const session = new Session(botClasses);
  const byHand = !process.env.HUSHROOM_MEMORY_MB;
  if (byHand && process.stderr.isTTY) console.error(`hushroom: ${CONNECTING}`);
  const silence = byHand && setTimeout(() => console.error(NOBODY_ANSWERS), 3000);
  for await (const [frame] of socket) {
    if (silence) clearTimeout(silence);
    const message = decode(frame);
    if (message.type === "bye") break;
    if (message.type === "act") await socket.send(await session.answer(message));
    else await session.hear(message);
  }
  socket.close();
}

async function connect(name) {
  const { env } = process;
  if (!env.HUSHROOM_ENDPOINT) quit("A bot is started by the referee. Try: hushroom check --help");
  const socket = new Dealer({ linger: 0 });
  if (env.HUSHROOM_CURVE_SERVER_KEY) {
    socket.curveServerKey = env.HUSHROOM_CURVE_SERVER_KEY;
    socket.curvePublicKey = env.HUSHROOM_CURVE_PUBLIC_KEY;
    socket.curveSecretKey = env.HUSHROOM_CURVE_SECRET_KEY;
  }
  socket.connect(env.HUSHROOM_ENDPOINT);
  await socket.send(encode({ type: "hello", protocol: 1, token: env.HUSHROOM_TOKEN, name }));
  return socket;
}

class Session {
  #botClasses;
  #bot = null;
  #startError = null;

  constructor(botClasses) {
    this.#botClasses = botClasses;
  }

  async hear(message) {
    const { type, outcome, score } = message;
    try {
      if (type === "start") await this.#start(message);
      if (type === "end") await this.#bot?.end({ outcome, score });
      if (type === "fault") console.error(`hushroom: ${message.kind}: ${message.message}`);
    } catch (error) {
      const summary = report(error);
      if (type === "start") this.#startError = summary;
    }
  }

  async answer(request) {
    const giveUp = (error) => encode({ type: "move", id: request.id, move: null, error });
    if (this.#startError !== null) return giveUp(`it failed to start: ${this.#startError}`);
    try {
      const move = await this.#bot.act(request);
      if (move === SUBSTITUTE) {
        return encode({ type: "move", id: request.id, move: null, substitute: true });
      }
      if (move != null) return encode({ type: "move", id: request.id, move });
      return giveUp(`${request.ask}() returned ${move}: is a \`return\` missing?`);
    } catch (error) {
      return giveUp(report(error));
    }
  }

  async #start(setup) {
    const BotClass = this.#botClasses.find(({ game }) => game === setup.game);
    const games = this.#botClasses.map(({ game }) => game).join(" and ");
    if (!BotClass) quit(`This bot plays only ${games}.`);
    const shared = new Rng(~setup.seed);
    Math.random = () => shared.random();
    this.#bot = this.#startError = null;
    this.#bot = new BotClass(setup);
    await this.#bot.start();
  }
}

// Prints the stack for the bot's author, and returns one line for the referee.
function report(error) {
  console.error(error);
  return [...String(error)].slice(0, 500).join(""); // by code point, to split no surrogate pair
}

function quit(reason) {
  console.error(reason);
  process.exit(1);
}
