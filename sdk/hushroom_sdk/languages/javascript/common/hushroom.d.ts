/** A rank and then a suit: "TH" is the ten of hearts. */
export type Card = string;
export type Seat = "N" | "E" | "S" | "W";
export type Message = Record<string, unknown>;

export const RANKS: string;
export const SUITS: string;
export const SEATS: readonly Seat[];
/** All 52 cards, suit by suit. */
export const DECK: readonly Card[];

/** `act` may return this to have the referee move for the seat, in a game that allows it. */
export const SUBSTITUTE: unique symbol;

export class Rng {
  constructor(seed: number);
  /** At least 0, and less than 1. */
  random(): number;
  /** An integer from 0 to `bound - 1`. */
  below(bound: number): number;
  choice<T>(items: readonly T[]): T;
  /** `count` of the items, in a random order. */
  sample<T>(items: Iterable<T>, count: number): T[];
}

export interface Result {
  outcome: string;
  /** Null if the game doesn't count for this seat. */
  score: number | null;
}

/**
 * One seat in one game. Every game gets a new instance.
 * For a game that has no class of its own, extend this, set `game`, and write `act`.
 */
export abstract class Bot {
  static game: string;
  constructor(setup: Message);
  /** The game's `start` message. */
  readonly setup: Message;
  /** The values of what bot.toml declares under [parameters]. */
  readonly parameters: Record<string, number | string | boolean>;
  readonly seed: number;
  /** Seeded by the referee, as is Math.random, so that a game can be played again exactly. */
  readonly rng: Rng;
  /** Called before the game's first turn. */
  start(): void | Promise<void>;
  /** Returns the move for one `act` message. */
  abstract act(request: Message): unknown;
  /** Called after the game's last turn. */
  end(result: Result): void | Promise<void>;
}

/** Handles and players are in this seat's own numbering, where it is player 1. */
export interface EscapeTurn {
  /** This turn, from 1. */
  number: number;
  /** Last turn's handle, null on turn 1. After a fault it is the referee's choice. */
  held: number | null;
  /** Who else was on that handle, in rising order. */
  others: number[];
  /** The handle that the no-repeat rule forbids, if any. */
  forbidden: number | null;
  /** The handles that may be grabbed, in rising order. */
  legal: number[];
  /** The time allowed for this move, null without a clock. */
  timeMs: number | null;
}

export abstract class EscapeBot extends Bot {
  /** How many players, and handles, the room has. */
  readonly players: number;
  readonly mode: "coordinated" | "independent";
  readonly maxTurns: number;
  /** Returns a handle, from 1 to `players`. */
  abstract grab(turn: EscapeTurn): number | Promise<number>;
  act(request: Message): unknown;
}

export interface Guess {
  cards: Card[];
  /** How many of the cards were right, null if the guess was a fault. */
  correct: number | null;
}

/** The lists are copies: change them freely. */
export interface CardTurn {
  /** This turn, from 1 to 12. */
  number: number;
  /** How many cards this turn's guess must name. */
  guessSize: number;
  /** The cards that this seat still holds. */
  hand: Card[];
  /** The cards that the other three still hold, in the order of DECK. */
  unseen: Card[];
  /** Every exposure so far, in order. */
  history: [Seat, Card][];
  /** This seat's guesses on earlier turns. */
  guesses: Guess[];
  /** The time allowed for this move, null without a clock. */
  timeMs: number | null;
  /** The cards that one seat has exposed, in order. */
  exposedBy(seat: Seat): Card[];
}

export abstract class GuessMyHandBot extends Bot {
  readonly seat: Seat;
  readonly partner: Seat;
  /** The thirteen cards that this seat began with. */
  readonly dealt: readonly Card[];
  /** Returns one card of `turn.hand`. */
  abstract expose(turn: CardTurn): Card | Promise<Card>;
  /** Returns `turn.guessSize` different cards that partner may still hold. */
  abstract guess(turn: CardTurn): Card[] | Set<Card> | Promise<Card[] | Set<Card>>;
  act(request: Message): unknown;
}

/** Plays for the referee until it says goodbye. Give one class for each game. */
export function run(...botClasses: (new (setup: Message) => Bot)[]): Promise<void>;
