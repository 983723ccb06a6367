// Gives the viewer a game as it is played, from `hushroom watch`.
"use strict";

Hushroom.feed = (player, pictures) => {
  const { el } = Hushroom;
  const OUTPUT_SHOWN = 300;
  const RESULT_MS = 2500; // how long a result stands before playing runs on
  const byId = (id) => document.getElementById(id);
  const socket = new WebSocket(`ws://${location.host}/${location.pathname.split("/")[1]}/socket`);
  const send = (order) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(order));
  const setup = Hushroom.setup((choice) => {
    say("problem", "");
    say("status", "Dealing…");
    send({ type: "deal", ...choice });
  });
  const moves = Hushroom.moves(pictures);
  let game = null;
  let place = null; // where to open the game, until it has been opened
  let runningOn = false;

  function say(id, text) {
    Object.assign(byId(id), { textContent: text, hidden: !text });
  }

  function drawOutput({ position, seat }) {
    const over = game.whole && position === game.turns.length;
    const wanted = (each) => (over || each.step < position) && (seat ?? each.seat) === each.seat;
    const item = ({ seat, step, text }) =>
      el(
        `li.${step >= position - 1 ? "new" : ""}`,
        {},
        el("bdi", {}, Hushroom.seatLabel(game, seat)),
        el("span.said", {}, text),
      );
    const list = byId("output").querySelector("ol");
    list.replaceChildren(...game.output.filter(wanted).slice(-OUTPUT_SHOWN).map(item));
    byId("output").hidden = game.output.length === 0;
    list.scrollTop = list.scrollHeight;
  }

  function begin({ ownSeat, ...facts }) {
    let asked = 0;
    game = {
      ...facts,
      ...{ live: true, whole: false, outcome: null, nextTurn: null, benched: [] },
      ...{ turns: [], frames: [], faults: [], output: [] },
      rows: new Map(facts.sides.map((_, seat) => [seat, []])),
      playOn() {
        const position = this.turns.length + 1;
        if (position > asked) send({ type: "play", game: this.number, position });
        asked = position;
      },
      playedOut() {
        setTimeout(() => {
          runningOn = this.more && game === this;
          if (runningOn) setup.dealAgain();
        }, RESULT_MS);
      },
      drawn(shown) {
        drawOutput(shown);
        moves.offer(this.move);
      },
    };
    place = ownSeat == null ? {} : { seat: ownSeat, beside: true, position: Infinity };
    player.close();
    document.body.dataset.playing = facts.person == null ? "bots" : "person";
    byId("deal").textContent = `Deal ${facts.deal}: ${facts.teams.join(", ")}.`;
    byId("result").replaceChildren();
    say("problem", "");
    say("status", "Starting the bots…");
    setup.dealt(facts.person != null);
  }

  function finish(outcome, scores) {
    Object.assign(game, { whole: true, outcome });
    const score = (value) => value?.toLocaleString("en") ?? "unscored";
    const sides = game.teams.flatMap((team, side) => [
      side ? ", " : "",
      el("bdi", {}, team),
      " ",
      el("b", {}, score(scores[side])),
    ]);
    byId("result").append(`${outcome[0].toUpperCase()}${outcome.slice(1)}: `, ...sides, ".");
  }

  function stop(text) {
    if (game) Object.assign(game, { nextTurn: null, move: undefined });
    say("status", "");
    say("problem", text);
  }

  const ownRows = () => game.rows.get(game.person);
  const updates = {
    game: begin,
    form: setup.show,
    status: ({ text }) => say("status", text),
    stopped: ({ text }) => stop(text),
    output: (printed) => game.output.push(printed),
    problem({ text }) {
      say("status", "");
      say("problem", text);
    },
    unseated() {
      game = null;
      player.close();
      say("status", "This link has no seat in the game that is being played.");
    },
    position({ rows, played, nextTurn = null, outcome, scores }) {
      for (const [seat, ...row] of rows) game.rows.get(seat).push(row);
      if ("opening" in played) game.opening = played.opening;
      else {
        game.turns.push(played.turn);
        game.frames.push(played.frame);
        game.faults.push(...played.faults);
      }
      game.nextTurn = nextTurn;
      if (outcome !== undefined) finish(outcome, scores);
    },
    // A person's steps are that seat's own moves, since it is told of no others.
    message({ message }) {
      const { number } = game;
      ownRows().push([game.turns.length, message]);
      game.whole = message.type === "end";
      if (message.type !== "act") return;
      game.move = (move) => send({ type: "move", game: number, id: message.id, move });
    },
    moved({ move }) {
      ownRows().at(-1).push(move);
      game.turns.push(ownRows().at(-1)[1].turn);
      game.move = undefined;
      say("problem", "");
    },
    refused: ({ text }) => say("problem", text),
  };

  function redraw() {
    if (!game || !("opening" in game || ownRows()?.length)) return;
    if (!place) return player.show();
    say("status", "");
    const following = game.person != null && { position: Infinity };
    player.open(game, { ...place, ...following, playing: runningOn && !following });
    [place, runningOn] = [null, false];
  }

  socket.addEventListener("message", ({ data }) => {
    const batch = JSON.parse(data);
    for (const update of batch) updates[update.type](update);
    if (batch.some(({ type }) => type !== "output")) redraw();
  });
  socket.addEventListener("close", () => {
    stop("The command has ended. Run it again for more games.");
    setup.hide();
    redraw();
  });
};
