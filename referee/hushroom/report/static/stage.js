// The viewer's two panels: one seat's view, and the truth.
"use strict";

/** Returns `draw`, and `held`, which says that a press is holding the pictures still. */
Hushroom.stage = (pictures, { watch, released }) => {
  const { el } = Hushroom;
  const MESSAGES_SHOWN = 100;
  const FAULTS_SHOWN = 5;
  const CLICK_MS = 300; // the longest that a click follows the lifting of a finger
  const STATEFUL = "a, button, summary, details, input, select, ol, ul, [tabindex]";
  const byId = (id) => document.getElementById(id);
  let held = false;
  let lifting = null;

  /** What tells an element from the others, and stays the same from one drawing to the next. */
  function byIdentity(box) {
    const [found, namesakes] = [new Map(), new Map()];
    for (const element of box.querySelectorAll(STATEFUL)) {
      const name = `${element.tagName} ${element.ariaLabel ?? element.title}`;
      namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
      found.set(`${namesakes.get(name)} ${name}`, element);
    }
    return found;
  }

  /** The new elements take over the focus, the scrolling and what was opened. */
  function fill(panel, part, content) {
    const box = byId(panel).querySelector(part);
    const before = [...byIdentity(box)].map(([name, element]) => {
      const { open, scrollLeft, scrollTop } = element;
      return { name, open, scrollLeft, scrollTop, focused: element === document.activeElement };
    });
    box.replaceChildren(el("div", {}, content));
    const after = byIdentity(box);
    for (const { name, open, scrollLeft, scrollTop, focused } of before) {
      const element = after.get(name);
      if (element && open) element.open = true;
      if (scrollLeft || scrollTop) element?.scrollTo(scrollLeft, scrollTop);
      if (focused) element?.focus({ preventScroll: true });
    }
  }

  /** A request is sent before its step is played, and its move and fault come after. */
  function sentSoFar(game, seat, position) {
    const sent = [];
    const end = game.turns.length + !game.whole;
    for (const [step, message, move] of game.rows.get(seat)) {
      const due = message.type === "end" ? end : (step ?? 0) + (message.type === "fault");
      if (due <= position) sent.push({ step, message, move: step < position ? move : undefined });
    }
    return sent;
  }

  /** Those that put a seat out come first, and stay. The others show until their turn is over. */
  function faultsAt(game, position) {
    const past = game.faults.filter(({ step }) => step < position);
    const recent = past.filter(({ turn, out }) => !out && turn === game.turns[position - 1]);
    return [...past.filter(({ out }) => out), ...recent];
  }

  function faultLines(lines) {
    const banners = lines.map((line) => el("p.banner.said", {}, line));
    const more = banners.splice(FAULTS_SHOWN);
    const summary = el("summary", {}, `And ${more.length} more`);
    return [banners, more.length > 0 && el("details", {}, summary, more)];
  }

  function drawTruth(game, { position, seat }) {
    const { opening, frames } = game;
    const over = game.whole && position === game.turns.length;
    const view = { game, opening, frames, position, over, seat, watch };
    fill("truth", ".picture", pictures.truth(view));
    const benched = new Set(game.benched.map((each) => game.teams[game.sides[each]]));
    const line = (fault) => {
      const when = fault.turn === game.turns[position - 1] ? "" : ` on turn ${fault.turn}`;
      const message = pictures.fault?.(fault, view) ?? fault.message;
      return `${Hushroom.seatLabel(game, fault.seat)}, ${fault.kind}${when}: ${message}`;
    };
    const lines = [
      ...[...benched].map((team) => `${team} was in quarantine, and was not launched.`),
      ...faultsAt(game, position).map(line),
    ];
    fill("truth", ".faults", faultLines(lines));
  }

  function drawSeat(game, { position, seat }) {
    const sent = sentSoFar(game, seat, position);
    const label = Hushroom.seatLabel(game, seat);
    const heading = seat === game.person ? `You are ${label}` : `As ${label} saw it`;
    byId("seat").querySelector("h2").textContent = heading;
    const faults = faultsAt(game, position).filter((fault) => fault.seat === seat);
    const now = position === game.turns.length;
    const state = { out: faults.some(({ out }) => out), move: now ? game.move : undefined };
    const nothing = el("p", {}, "This seat never connected, so it was sent nothing.");
    fill("seat", ".picture", sent.length ? pictures.seat?.(sent, state) : nothing);
    fill("seat", ".faults", faultLines(faults.map(({ kind, message }) => `${kind}: ${message}`)));
    const item = ({ message, move }) =>
      el(
        "li",
        {},
        el("span.message", {}, JSON.stringify(message)),
        move !== undefined && el("span.move", {}, `It replied ${JSON.stringify(move)}`),
      );
    const items = sent.slice(-MESSAGES_SHOWN).reverse().map(item);
    byId("messages").querySelector("ol").replaceChildren(...items);
  }

  function draw(game, shown) {
    const seatAlone = shown.seat !== null && !shown.beside;
    byId("seat").hidden = shown.seat === null;
    byId("truth").hidden = byId("result").hidden = seatAlone;
    if (shown.seat !== null) drawSeat(game, shown);
    if (!seatAlone) drawTruth(game, shown);
  }

  // A click is lost if what was pressed has moved, or has been replaced, when it is let go.
  function release() {
    clearTimeout(lifting);
    if (!held) return;
    held = false;
    released();
  }

  byId("stage").addEventListener("pointerdown", ({ button }) => {
    clearTimeout(lifting);
    held = button === 0;
  });
  addEventListener("pointerup", () => (lifting = setTimeout(release, CLICK_MS)));
  for (const type of ["click", "pointercancel", "contextmenu", "blur"]) {
    addEventListener(type, release);
  }
  byId("messages").open = !pictures.seat;
  return { draw, held: () => held };
};

Hushroom.seatLabel = (game, seat) => `${game.seatNames[seat]} (${game.teams[game.sides[seat]]})`;
