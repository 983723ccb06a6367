// The replay viewer's controls. A position is the number of steps that have been played.
"use strict";

/**
 * Start the viewer with a game's two pictures, each a function that returns elements.
 *
 * `truth` gets {game, opening, frames, position, over, seat, watch}. `seat` gets only the
 * {message, move} pairs of one seat so far, so it cannot show what that seat did not know.
 */
Hushroom.play = async (pictures) => {
  const { el } = Hushroom;
  const STEP_MS = 900;
  const MESSAGES_SHOWN = 100;
  const FAULTS_SHOWN = 5;
  const byId = (id) => document.getElementById(id);
  const game = JSON.parse(byId("replay").textContent);
  const { turns } = game;
  const last = turns.length;
  const seats = game.sides.length;
  const shown = { position: 0, seat: null, beside: false };
  const unpacked = new Map();
  let timer = null;

  async function unpack(text) {
    const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
    return new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
    ).json();
  }

  const seatLabel = (seat) => `${game.seatNames[seat]} (${game.teams[game.sides[seat]]})`;
  const turnAt = (position) => turns[position - 1] ?? 0;
  const endOfTurn = (turn) => turns.findLastIndex((each) => each <= turn) + 1;
  const fill = (panel, part, content) =>
    byId(panel)
      .querySelector(part)
      .replaceChildren(el("div", {}, content));

  /** A request is sent before its step is played, and its move and fault come after. */
  function sentSoFar(rows, position) {
    const sent = [];
    for (const [step, message, move] of rows) {
      const due =
        message.type === "end" ? last + !game.whole : (step ?? 0) + (message.type === "fault");
      if (due <= position) sent.push({ step, message, move: step < position ? move : undefined });
    }
    return sent;
  }

  function faultLines(lines) {
    const more = lines.length - FAULTS_SHOWN;
    return [
      lines.slice(0, FAULTS_SHOWN).map((line) => el("p.banner.said", {}, line)),
      more > 0 && el("p.note", {}, `And ${more} more.`),
    ];
  }

  function drawTruth({ position, seat }) {
    const over = game.whole && position === last;
    const watch = (chosen) => show({ seat: chosen, beside: true });
    fill(
      "truth",
      ".picture",
      pictures.truth({ game, opening, frames, position, over, seat, watch }),
    );
    const recent = faults.filter(({ step, turn }) => step < position && turn === turnAt(position));
    const benched = new Set(game.benched.map((each) => game.teams[game.sides[each]]));
    fill(
      "truth",
      ".faults",
      faultLines([
        ...[...benched].map((team) => `${team} was in quarantine, and was not launched.`),
        ...recent.map((fault) => `${seatLabel(fault.seat)}, ${fault.kind}: ${fault.message}`),
      ]),
    );
  }

  function drawSeat({ position, seat }) {
    const sent = sentSoFar(unpacked.get(seat), position);
    byId("seat").querySelector("h2").textContent = `As ${seatLabel(seat)} saw it`;
    const nothing = el("p", {}, "This seat never connected, so it was sent nothing.");
    fill("seat", ".picture", sent.length ? pictures.seat?.(sent) : nothing);
    const recent = sent.filter(
      ({ step, message }) => message.type === "fault" && turns[step] === turnAt(position),
    );
    fill(
      "seat",
      ".faults",
      faultLines(recent.map(({ message }) => `${message.kind}: ${message.message}`)),
    );
    const items = sent
      .slice(-MESSAGES_SHOWN)
      .reverse()
      .map(({ message, move }) =>
        el(
          "li",
          {},
          el("span.message", {}, JSON.stringify(message)),
          move !== undefined && el("span.move", {}, `It replied ${JSON.stringify(move)}`),
        ),
      );
    byId("messages")
      .querySelector("ol")
      .replaceChildren(...items);
  }

  function link({ position, seat, beside }) {
    const turn = turnAt(position);
    const parts = [`turn=${turn}`];
    if (position !== endOfTurn(turn)) parts.push(`step=${position - endOfTurn(turn - 1)}`);
    if (seat !== null) parts.push(`seat=${seat}`, ...(beside ? ["beside"] : []));
    return `#${parts.join("&")}`;
  }

  function linked() {
    const given = new URLSearchParams(location.hash.slice(1));
    const number = (key) => (/^\d+$/.test(given.get(key)) ? Number(given.get(key)) : null);
    const [turn, step, seat] = ["turn", "step", "seat"].map(number);
    if (turn === null && seat === null) return null;
    const end = endOfTurn(turn ?? 0);
    return {
      position: step === null ? end : Math.min(endOfTurn(turn - 1) + step, end),
      seat: seat < seats ? seat : null,
      beside: given.has("beside"),
    };
  }

  function drawControls({ position, seat, beside }) {
    const label = position
      ? `Turn ${turnAt(position)}${game.whole ? ` of ${turnAt(last)}` : ""}`
      : "Start";
    Object.assign(byId("position"), { textContent: label, href: link(shown) });
    Object.assign(byId("slider"), { value: position, ariaValueText: label });
    Object.assign(byId("beside"), { checked: beside, disabled: seat === null });
    byId("view").value = seat ?? "";
    byId("seat").hidden = seat === null;
    byId("truth").hidden = byId("result").hidden = seat !== null && !beside;
  }

  async function show(change) {
    Object.assign(shown, change);
    shown.position = Math.max(0, Math.min(last, shown.position));
    const { seat } = shown;
    if (seat !== null && !unpacked.has(seat)) {
      byId("stage").ariaBusy = true;
      unpacked.set(seat, await unpack(game.seats[seat]));
      if (shown.seat !== seat) return;
    }
    drawControls(shown);
    if (seat !== null) drawSeat(shown);
    if (!byId("truth").hidden) drawTruth(shown);
    byId("stage").ariaBusy = false;
    rememberSoon();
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

  function advance() {
    show({ position: shown.position + 1 });
    if (shown.position === last) setPlaying(false);
  }

  function goTo(position) {
    setPlaying(false);
    show({ position });
  }

  function togglePlaying() {
    if (timer === null && shown.position === last) show({ position: 0 });
    setPlaying(timer === null);
  }

  function nextSeat(by) {
    const place = ((shown.seat ?? seats) + by + seats + 1) % (seats + 1);
    show({ seat: place === seats ? null : place });
  }

  function onKey(event) {
    const { position } = shown;
    const action = new Map(
      Object.entries({
        " ": togglePlaying,
        arrowleft: () => goTo(event.shiftKey ? endOfTurn(turnAt(position) - 1) : position - 1),
        arrowright: () =>
          goTo(event.shiftKey ? endOfTurn(turns[position] ?? Infinity) : position + 1),
        home: () => goTo(0),
        end: () => goTo(last),
        "[": () => nextSeat(-1),
        "]": () => nextSeat(1),
        t: () => show({ seat: null }),
        b: () => show({ beside: !shown.beside }),
      }),
    ).get(event.key.toLowerCase());
    const wantsIt = event.key === " " ? "button, select, summary, #beside" : ".scroll";
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches(wantsIt))
      return;
    event.preventDefault();
    action();
  }

  function listen(id, type, action) {
    byId(id).addEventListener(type, ({ target }) => action(target));
  }

  const [opening, frames, faults] = await unpack(game.truth);
  byId("view").append(
    ...game.sides.map((_, seat) => el("option", { value: seat }, seatLabel(seat))),
  );
  byId("messages").open = !pictures.seat;
  listen("back", "click", () => goTo(shown.position - 1));
  listen("forward", "click", () => goTo(shown.position + 1));
  listen("play", "click", togglePlaying);
  listen("slider", "input", ({ value }) => goTo(Number(value)));
  listen("speed", "change", () => setPlaying(timer !== null));
  listen("view", "change", ({ value }) => show({ seat: value === "" ? null : Number(value) }));
  listen("beside", "change", ({ checked }) => show({ beside: checked }));
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => show(linked()));
  await show(linked() ?? { seat: game.firstSeat });
};
