// Guess My Hand's two pictures: the table with every card face up, and from one chair.
"use strict";

(() => {
  const { el, table } = Hushroom;
  const SEATS = ["North", "East", "South", "West"];
  const LETTERS = "NESW";
  const RANKS = "23456789TJQKA";
  const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };
  const DECK = Object.keys(SUITS).flatMap((suit) => [...RANKS].map((rank) => rank + suit));
  const HAND_SIZE = 13;
  const GUESSES = Array.from({ length: HAND_SIZE - 1 }, (_, index) => index + 1);

  const placeInDeck = ([rank, suit]) => "CDHS".indexOf(suit) * RANKS.length + RANKS.indexOf(rank);
  const sorted = (cards) => [...cards].sort((a, b) => placeInDeck(a) - placeInDeck(b));
  const spoken = ([rank, suit]) => `${rank.replace("T", "10")} of ${SUITS[suit][1]}`;
  const sum = (numbers) => numbers.reduce((total, number) => total + (number ?? 0), 0);
  const row = (kind, label, cards) =>
    el(`div.cards.${kind}`, {}, el("span.label", {}, label), el("div", {}, cards));

  function card(name, kind = "") {
    const [rank, [symbol, suit]] = [name[0].replace("T", "10"), SUITS[name[1]]];
    const label = `${spoken(name)}${kind && `, ${kind}`}`;
    return el(
      `span.card.${suit}.${kind}`,
      { "data-card": name, role: "img", "aria-label": label },
      el("b", {}, rank),
      `${symbol}\uFE0E`,
    ); // as text, where a phone would draw an emoji
  }

  /** `hand` is null where it is face down, and `hits` where the guesser was not told them. */
  function chair(seat, { title, hand, shown, guess }) {
    const backs = () =>
      Array.from({ length: HAND_SIZE - shown.length }, () => el("span.card.back"));
    const held = hand
      ? sorted(hand)
          .filter((name) => !shown.includes(name))
          .map((name) => card(name))
      : backs();
    return el(
      `div.chair.${SEATS[seat].toLowerCase()}`,
      {},
      el("h3", {}, el("span", {}, SEATS[seat], " ", el("bdi", {}, title)), guess && verdict(guess)),
      row("hand", "Holds", [held, shown.map((name) => card(name, "exposed"))]),
      hand && row("guess", guess ? `Guess ${guess.turn}` : "", guess && guessed(guess)),
    );
  }

  function verdict({ cards, correct }) {
    if (!cards) return el("span.c", {}, "no guess");
    return el(
      "span.c",
      {},
      correct === undefined ? "c not told yet" : `c = ${correct} of ${cards.length}`,
    );
  }

  function guessed({ cards, hits }) {
    return sorted(cards ?? []).map((name) =>
      card(name, hits ? (hits.includes(name) ? "hit" : "miss") : ""),
    );
  }

  function felt(chairs, turn) {
    const trick = chairs.map(({ shown }, seat) =>
      el(
        `div.${SEATS[seat].toLowerCase()}`,
        {},
        shown[turn - 1] ? card(shown[turn - 1]) : el("span.card.gap", {}, LETTERS[seat]),
      ),
    );
    return el(
      "div.felt",
      {},
      chairs.map((each, seat) => chair(seat, each)),
      el("div.trick", {}, trick),
    );
  }

  function scoreSheet(rows) {
    const cell = (value) => (value === null ? "–" : (value ?? ""));
    return el(
      "div.sheet",
      {},
      table("c by turn", [
        ["c on turn", ...GUESSES, "Sum"],
        ...rows.map(([name, correct]) => [
          name,
          ...GUESSES.map((turn) => cell(correct[turn - 1])),
          el("b", {}, sum(correct)),
        ]),
      ]),
    );
  }

  function truth({ game, opening, frames, position, over }) {
    const played = frames.slice(0, position);
    const rounds = played.filter((frame) => frame.guesses);
    const shown = SEATS.map((_, seat) =>
      played.filter((frame) => frame.seat === seat).map((frame) => frame.card),
    );
    // The last turn holds no choice, so it is no step.
    if (over) shown.forEach((own, seat) => own.push(opening[seat].find((c) => !own.includes(c))));
    const chairs = SEATS.map((_, seat) => {
      const partner = (seat + 2) % 4;
      const gone = shown[partner].slice(0, rounds.length);
      const hits = opening[partner].filter((name) => !gone.includes(name));
      const latest = rounds.at(-1);
      const guess = latest && {
        turn: rounds.length,
        cards: latest.guesses[seat],
        correct: latest.correct[seat],
        hits,
      };
      return {
        title: game.teams[game.sides[seat]],
        hand: opening[seat],
        shown: shown[seat],
        guess,
      };
    });
    const correct = SEATS.map((_, seat) => rounds.map((round) => round.correct[seat]));
    const total = (side) => el("b.total", {}, sum([...correct[side], ...correct[side + 2]]));
    return [
      el("p.headline", {}, "North-South ", total(0), ", East-West ", total(1), "."),
      felt(chairs, shown[0].length),
      scoreSheet(SEATS.map((name, seat) => [name, correct[seat]])),
      el(
        "p.note",
        {},
        "A ringed card in a guess is a hit. Exposed cards lie to the right of a hand.",
      ),
    ];
  }

  /** A seat hears of its own exposure in its next request, but knows it from the move. */
  function recall(sent, me) {
    const shown = SEATS.map(() => []);
    const guesses = [];
    let ask = null;
    const note = (seat, name) => shown[seat].includes(name) || shown[seat].push(name);
    for (const { message, move } of sent) {
      for (const [letter, name] of message.exposed ?? []) note(LETTERS.indexOf(letter), name);
      if ("correct" in message && guesses.length) guesses.at(-1).correct = message.correct;
      if (message.type === "fault" && ask === "guess")
        guesses.push({ turn: guesses.length + 1, cards: null });
      ask = message.ask;
      if (move === undefined) continue;
      if (message.ask === "expose") note(me, move);
      else guesses.push({ turn: message.turn, cards: move });
    }
    return { shown, guesses };
  }

  function situation(sent, out) {
    const { message, move } = sent.at(-1);
    if (out) return "This seat is out. The referee exposes its cards, and its guesses score 0.";
    if (message.type === "end") return `The game is over, with a score of ${message.score}.`;
    if (message.type !== "act" || move !== undefined) return "Waiting to be asked.";
    const task =
      message.ask === "expose"
        ? "expose a card"
        : `guess ${Hushroom.counted(HAND_SIZE - message.turn, "card")}`;
    return `Asked to ${task} for turn ${message.turn}.`;
  }

  const choice = (name, attributes) =>
    el("button.choice", { type: "button", "aria-label": spoken(name), ...attributes }, card(name));

  const bySuit = (cards, button) =>
    Object.keys(SUITS).map((suit) =>
      el("div.suit", {}, sorted(cards.filter((name) => name[1] === suit)).map(button)),
    );

  function exposing(hand, move) {
    const button = (name) => choice(name, { click: () => move(name) });
    return el("div.picker.one", { role: "group", "aria-label": "Expose" }, bySuit(hand, button));
  }

  const picks = new WeakMap(); // by request, so that a guess in the making outlasts a redraw

  /** It starts from the last guess. Only a card that partner could hold is offered. */
  function guessing(request, unseen, last, move) {
    const needed = HAND_SIZE - request.turn;
    const kept = (last ?? []).filter((name) => unseen.includes(name));
    const picked = picks.get(request) ?? new Set(kept);
    picks.set(request, picked);
    const send = el("button.choice.send", { type: "button", click: () => move(sorted(picked)) });
    function count() {
      const missing = needed - picked.size;
      const task = missing > 0 ? `Pick ${missing} more` : `Drop ${-missing}`;
      send.textContent = missing ? task : `Guess ${Hushroom.counted(needed, "card")}`;
      send.disabled = missing !== 0;
    }
    const toggle = (name) => (event) => {
      if (!picked.delete(name)) picked.add(name);
      event.currentTarget.setAttribute("aria-pressed", picked.has(name));
      count();
    };
    const button = (name) => choice(name, { "aria-pressed": picked.has(name), click: toggle(name) });
    count();
    return el("div.picker", { role: "group", "aria-label": "Guess" }, bySuit(unseen, button), send);
  }

  function picker(request, hand, shown, guesses, move) {
    const unshown = (cards) => cards.filter((name) => !shown.flat().includes(name));
    if (request.ask === "expose") return exposing(unshown(hand), move);
    const unseen = unshown(DECK).filter((name) => !hand.includes(name));
    return guessing(request, unseen, guesses.at(-1)?.cards, move);
  }

  function seat(sent, { out, move }) {
    const start = sent[0].message;
    const me = LETTERS.indexOf(start.seat);
    const { shown, guesses } = recall(sent, me);
    const chairs = SEATS.map((_, each) => ({
      title: ["you", "opponent", "partner", "opponent"][(each - me + 4) % 4],
      hand: each === me ? start.hand : null,
      shown: shown[each],
      guess: each === me ? guesses.at(-1) : undefined,
    }));
    return [
      el("p.headline", {}, situation(sent, out)),
      felt(chairs, shown[0].length),
      move && picker(sent.at(-1).message, start.hand, shown, guesses, move),
      scoreSheet([[SEATS[me], guesses.map((guess) => guess.correct)]]),
      el("p.note", {}, "A seat is told c with its next request, and never which cards were hits."),
    ];
  }

  const step = (number) => (number > 4 ? "all guess" : `${SEATS[number - 1]} exposes`);

  Hushroom.play({ truth, seat, step, takesMoves: true });
})();
