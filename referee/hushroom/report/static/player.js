// The viewer's controls. A position is the number of steps that have been played.
"use strict";

/**
 * Start the viewer with a game's pictures, which docs/writing-a-game.md lists.
 *
 * `seat` gets only one seat's messages and moves so far, so it cannot show what that seat did not
 * know. `Hushroom.feed` supplies the game: from the page itself, or live.
 */
Hushroom.play = (pictures) => Hushroom.feed(Hushroom.player(pictures), pictures);

/** Returns `open` and `close`, for a game, and `show`, to call when that game has grown. */
Hushroom.player = (pictures) => {
  const { el } = Hushroom;
  const STEP_MS = 900;
  const byId = (id) => document.getElementById(id);
  const shown = { position: 0, seat: null, beside: false };
  const stage = Hushroom.stage(pictures, {
    watch: (seat) => show({ seat, beside: true }),
    released: () => stale && show(),
  });
  let game = null;
  let goal = () => 0; // the position to show, which a live game may have yet to reach
  let timer = null;
  let stale = false;

  const last = () => game.turns.length;
  const growing = () => game.nextTurn != null;
  const turnAt = (position) => game.turns[position - 1] ?? 0;
  const endOfTurn = (turn) =>
    growing() && game.nextTurn <= turn
      ? Infinity
      : game.turns.findLastIndex((each) => each <= turn) + 1;
  const stepInTurn = (position) => position - endOfTurn(turnAt(position) - 1);

  function link({ position, seat, beside }) {
    const turn = turnAt(position);
    const parts = [`turn=${turn}`];
    if (position !== endOfTurn(turn)) parts.push(`step=${stepInTurn(position)}`);
    if (seat !== null) parts.push(`seat=${seat}`, ...(beside ? ["beside"] : []));
    return `#${parts.join("&")}`;
  }

  function linked() {
    const given = new URLSearchParams(location.hash.slice(1));
    const number = (key) => (/^\d+$/.test(given.get(key)) ? Number(given.get(key)) : null);
    const [turn, step, seat] = ["turn", "step", "seat"].map(number);
    if (game.live || (turn === null && seat === null)) return {};
    const end = endOfTurn(turn ?? 0);
    return {
      position: step === null ? end : Math.min(endOfTurn(turn - 1) + step, end),
      seat: seat < game.sides.length ? seat : null,
      beside: given.has("beside"),
    };
  }

  function label(position) {
    if (!position) return "Start";
    const [turn, step] = [turnAt(position), stepInTurn(position)];
    const alone = step === 1 && position === endOfTurn(turn);
    const part = alone ? "" : `: ${pictures.step?.(step) ?? `step ${step}`}`;
    return `Turn ${turn}${game.whole ? ` of ${turnAt(last())}` : ""}${part}`;
  }

  function drawControls({ position, seat, beside }) {
    const text = label(position);
    byId("position").textContent = text;
    Object.assign(byId("slider"), { max: last(), value: position, ariaValueText: text });
    Object.assign(byId("beside"), { checked: beside, disabled: seat === null });
    byId("view").value = seat ?? "";
    if (game.live) return;
    byId("position").href = link(shown);
    rememberSoon();
  }

  async function show({ position, ...view } = {}) {
    if (!game) return;
    if (position !== undefined) goal = typeof position === "function" ? position : () => position;
    Object.assign(shown, view);
    shown.position = Math.max(0, Math.min(last(), goal()));
    const behind = growing() && goal() > last();
    if (behind) game.playOn();
    const { seat } = shown;
    if (seat !== null && !game.rows.has(seat)) {
      byId("stage").ariaBusy = true;
      game.rows.set(seat, await game.rowsOf(seat));
      if (shown.seat !== seat) return;
    }
    if ((stale = stage.held())) return;
    drawControls(shown);
    stage.draw(game, shown);
    game.drawn?.(shown);
    byId("stage").ariaBusy = behind;
  }

  // Browsers refuse to change the address many times a second.
  let remembering = null;
  function rememberSoon() {
    remembering ??= setTimeout(() => {
      remembering = null;
      history.replaceState(null, "", link(shown));
    }, 350);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(advance, STEP_MS / byId("speed").value) : null;
    byId("play").ariaLabel = playing ? "Pause" : "Play";
  }

  const atTheEnd = () => shown.position === last() && !growing();

  function advance() {
    if (stage.held()) return;
    show({ position: shown.position + 1 });
    if (!atTheEnd()) return;
    setPlaying(false);
    game.playedOut?.();
  }

  function goTo(position) {
    setPlaying(false);
    show({ position });
  }

  /** From the step that was last asked for, so that quick presses all count while bots think. */
  function stepForward() {
    goTo((growing() && goal() > last() && goal() < Infinity ? goal() : shown.position) + 1);
  }

  function turnForward() {
    const turn = game.turns[shown.position] ?? game.nextTurn ?? Infinity;
    goTo(() => endOfTurn(turn));
  }

  function togglePlaying() {
    if (!game) return;
    const racing = growing() && goal() === Infinity;
    const playing = timer === null && !racing;
    show({ position: playing && atTheEnd() ? 0 : shown.position });
    setPlaying(playing);
  }

  function nextSeat(by) {
    const seats = game.sides.length;
    const place = ((shown.seat ?? seats) + by + seats + 1) % (seats + 1);
    show({ seat: place === seats ? null : place });
  }

  function listen(id, type, action) {
    byId(id).addEventListener(type, ({ target }) => game && action(target));
  }

  /** `place` says where to open it, unless the address does. */
  function open(opened, { playing = false, ...place }) {
    game = opened;
    byId("stage").inert = false;
    const seats = [null, ...game.sides.keys()];
    const text = (seat) => (seat === null ? "The whole truth" : Hushroom.seatLabel(game, seat));
    const options = seats.map((seat) => el("option", { value: seat ?? "" }, text(seat)));
    byId("view").replaceChildren(...options);
    if (game.person != null) Object.assign(shown, { seat: game.person, beside: false });
    if (shown.seat >= game.sides.length) shown.seat = null;
    setPlaying(playing);
    return show({ position: 0, ...place, ...linked() });
  }

  function close() {
    setPlaying(false);
    game = null;
    byId("slider").value = 0;
    byId("position").textContent = "";
    Object.assign(byId("stage"), { inert: true, ariaBusy: true });
  }

  listen("back", "click", () => goTo(shown.position - 1));
  listen("forward", "click", stepForward);
  listen("play", "click", togglePlaying);
  listen("slider", "input", ({ value }) => goTo(Number(value)));
  listen("speed", "change", () => setPlaying(timer !== null));
  listen("view", "change", ({ value }) => show({ seat: value === "" ? null : Number(value) }));
  listen("beside", "change", ({ checked }) => show({ beside: checked }));
  addEventListener("hashchange", () => game && show(linked()));
  const keys = {
    " ": togglePlaying,
    arrowleft: ({ shiftKey }) =>
      goTo(shiftKey ? endOfTurn(turnAt(shown.position) - 1) : shown.position - 1),
    arrowright: ({ shiftKey }) => (shiftKey ? turnForward() : stepForward()),
    home: () => goTo(0),
    end: () => goTo(Infinity),
    "[": () => nextSeat(-1),
    "]": () => nextSeat(1),
    t: () => show({ seat: null }),
    b: () => show({ beside: !shown.beside }),
  };
  Hushroom.keys(keys, () => game !== null && game.person == null);
  return { open, show, close };
};
