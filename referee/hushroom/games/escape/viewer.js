// Escape's two pictures: the room as it was, and as one seat felt it in the dark.
"use strict";

(() => {
  const { el, colour, counted, table, COLOURS } = Hushroom;
  const MOST_WITH_NAMES = 48;
  const TURNS_RECALLED = 10;
  const HANDLE_COLOURS = 2; // the palette's first, which teams therefore skip
  const BARRED = "⊘";
  const INSTEAD = /(?<=The referee )grabbed handle (\d+)(?= instead\.$)/;
  const OWN_NUMBERS = "This seat's own numbers: each seat numbers handles and players differently.";
  const ROOMS_NUMBERS = "The room's numbers. The outlined handle is the same one in both pictures.";

  const handles = (size) => Array.from({ length: size }, (_, index) => index + 1);
  const named = (noun, numbers) =>
    `${noun}${numbers.length === 1 ? "" : "s"} ${numbers.join(", ")}`;
  const key = (...items) =>
    el(
      "p.key.note",
      {},
      items.map(([kind, text]) => el("span", {}, el(`i.handle.${kind}`), text)),
    );

  /** A big room gives each handle one small square, and its number only if it can be grabbed. */
  function wall(size, describe) {
    const small = size > MOST_WITH_NAMES;
    const cells = handles(size).map((handle) => {
      const { kind, title, content, brief, barred, click, grab } = describe(handle, small);
      const inside = small
        ? brief || (grab && el("small", {}, handle))
        : [el("b", {}, handle, barred && el("span", {}, BARRED)), el("div", {}, content)];
      const facts = { "data-handle": handle, title: `Handle ${handle}: ${title}` };
      return grab
        ? el(`button.choice.handle.${kind}`, { ...facts, type: "button", click: grab }, inside)
        : el(`div.handle.${kind}`, { ...facts, click: small ? click : null }, inside);
    });
    const [wide, narrow] = columns(size).map(Math.ceil);
    return el(
      `div.wall.${small ? "small" : ""}`,
      { style: `--wide:${wide};--narrow:${narrow}` },
      cells,
    );
  }

  /** For a whole screen, and for half of one or a phone. */
  function columns(size) {
    if (size > MOST_WITH_NAMES) return [Math.sqrt(size * 2.8), Math.sqrt(size * 1.2)];
    if (size > 10) return [Math.max(8, size / 3), 6];
    return [size, size > 4 ? size / 2 : size];
  }

  function crowdsOf(grabs) {
    const crowds = new Map();
    grabs.forEach((handle, seat) => crowds.set(handle, [...(crowds.get(handle) ?? []), seat]));
    return crowds;
  }

  const heldCounts = new WeakMap();
  function progress(frames, played, size) {
    const counts = heldCounts.get(frames) ?? [];
    while (counts.length < frames.length) counts.push(new Set(frames[counts.length]).size);
    heldCounts.set(frames, counts);
    if (counts.length < 2) return null;
    const fewest = counts.reduce((a, b) => Math.min(a, b), size - 1);
    const line = (upTo) =>
      counts
        .slice(0, upTo)
        .map((held, turn) => `${turn ? "L" : "M"}${turn} ${size - held}h1`)
        .join("");
    const picture = el(
      "svg",
      {
        viewBox: `0 0 ${counts.length} ${size - fewest}`,
        preserveAspectRatio: "none",
        "aria-hidden": true,
      },
      el("path.goal", { d: `M0 0H${counts.length}` }),
      el("path.ahead", { d: line(counts.length) }),
      el("path.so-far", { d: line(played) }),
    );
    return el(
      "div.progress",
      {},
      el(
        "p.note",
        {},
        `Handles held on each turn, from ${fewest} up to the ${size} that open the door`,
      ),
      picture,
    );
  }

  function headline({ game, position, over }, crowds) {
    const size = game.sides.length;
    if (over && game.outcome === "abandoned") return "A seat is out, so the game is abandoned.";
    if (!position)
      return `${counted(size, "player")}, ${counted(size, "handle")}. Nobody has grabbed one yet.`;
    if (crowds.size === size) return `Everybody is alone: they escape on turn ${position}.`;
    const shared = [...crowds.values()].filter((crowd) => crowd.length > 1);
    const tally = `${crowds.size} of ${size} handles held, with ${shared.flat().length} players in ${counted(shared.length, "crowd")}.`;
    return over ? `${tally} The game is capped.` : tally;
  }

  function truth(view) {
    const { game, frames, position, over, seat, watch } = view;
    const size = game.sides.length;
    const unplayed = over && game.outcome === "abandoned" && position > 0; // the last grabs never happened
    const played = position - unplayed;
    const crowds = crowdsOf(frames[played - 1] ?? []);
    const coloured = game.teams.length > 1 && game.teams.length <= COLOURS - HANDLE_COLOURS;
    const chip = (side) =>
      coloured && { style: `--team:${colour(HANDLE_COLOURS + side)}`, "data-side": side };
    const player = (each) =>
      el(
        `button.player.${each === seat ? "watched" : ""}`,
        {
          ...chip(game.sides[each]),
          type: "button",
          click: () => watch(each),
          title: `Watch as seat ${each} (${game.teams[game.sides[each]]})`,
        },
        each,
      );
    const picture = wall(size, (handle, small) => {
      const crowd = crowds.get(handle) ?? [];
      const kind = ["empty", "alone"][crowd.length] ?? "crowd";
      return {
        kind: kind + (crowd.includes(seat) ? ".mine" : ""),
        title: crowd.length ? named("seat", crowd) : "nobody",
        content: !small && crowd.map(player),
        brief: crowd.length > 1 && crowd.length,
        barred: crowd.length > 1,
        click: crowd.length ? () => watch(crowd[0]) : null,
      };
    });
    const teams =
      coloured &&
      size <= MOST_WITH_NAMES &&
      el(
        "p.key.note",
        {},
        game.teams.map((team, side) =>
          el("span", {}, el("i.player", chip(side)), el("bdi", {}, team)),
        ),
      );
    return [
      el("p.headline", {}, headline(view, crowds)),
      picture,
      el(
        "div.keys-row",
        {},
        key(
          ["alone", "alone"],
          ["crowd", "a crowd: forbidden to it next turn"],
          ["empty", "nobody"],
        ),
        teams,
      ),
      seat !== null && el("p.note.numbering", {}, ROOMS_NUMBERS),
      progress(frames, played, size),
      size > MOST_WITH_NAMES && crowdList(crowds),
    ];
  }

  function crowdList(crowds) {
    const shared = [...crowds].filter(([, crowd]) => crowd.length > 1).sort(([a], [b]) => a - b);
    const items = shared.map(([handle, crowd]) =>
      el("li", {}, `Handle ${handle}: ${named("seat", crowd)}`),
    );
    const summary = el("summary", {}, "Who is in each crowd");
    return items.length > 0 && el("details", {}, summary, el("ul.crowds", {}, items));
  }

  /** The referee words a fault for its seat. Under the truth, the room's numbers come first. */
  function fault({ step, seat, message }, { frames }) {
    const inTheRoom = (grabs) => (_, own) => `grabbed handle ${grabs[seat]} (its own ${own})`;
    return message
      .replace(/^grabbed handle (\d+)(?= again)/, inTheRoom(frames[step - 1]))
      .replace(INSTEAD, inTheRoom(frames[step]));
  }

  /** Each request tells how the turn before it went. Only the last grab is known from its move. */
  function recall(sent) {
    const acts = sent.filter(({ message }) => message.type === "act");
    const told = acts.map(({ message }) => message).filter(({ held }) => held !== null);
    const past = told.map(({ turn, held, others, forbidden }) => ({
      turn: turn - 1,
      held,
      others,
      forbidden,
    }));
    const { message, move } = acts.at(-1) ?? {};
    const since = sent.slice(sent.indexOf(acts.at(-1))).map((each) => each.message);
    const instead = since.find(({ type }) => type === "fault")?.message.match(INSTEAD);
    const held = instead ? Number(instead[1]) : move;
    if (held === undefined || since.at(-1).outcome === "abandoned") return past;
    return [...past, { turn: message.turn, held, others: null, forbidden: null }];
  }

  function feeling(now, end, out) {
    if (out) return "You are out, so the game is abandoned.";
    if (end)
      return `The game is over: ${end.outcome}, with ${end.score === null ? "no score" : `a score of ${end.score}`}.`;
    if (!now) return "You are player 1, and hold no handle yet.";
    if (now.others === null) return `You grabbed handle ${now.held}, and have not been told how that went.`;
    if (!now.others.length) return `You are alone on handle ${now.held}, and may stay.`;
    return `You share handle ${now.held} with ${named("player", now.others)}. It is forbidden next turn.`;
  }

  function seat(sent, { out, move }) {
    const past = recall(sent);
    const now = past.at(-1);
    const latest = new Map(past.map((turn) => [turn.held, turn]));
    const end = sent.find(({ message }) => message.type === "end")?.message;
    const company = ({ others }) => (others === null ? "not told" : others.join(", ") || "alone");
    const describe = (handle) => {
      const turn = latest.get(handle);
      if (!turn) return { kind: "unknown", title: "never tried" };
      const crowded = turn.others?.length > 0;
      const title = `on turn ${turn.turn}, ${crowded ? `with ${named("player", turn.others)}` : company(turn)}`;
      if (turn !== now)
        return { kind: "tried", title, content: el("small", {}, `turn ${turn.turn}`) };
      const content = [
        el("span.player.you", {}, "you"),
        turn.others?.map((other) => el("span.player.other", {}, other)),
      ];
      const barred = turn.forbidden === handle;
      const alone = turn.others !== null || end?.outcome === "escaped";
      const kind = crowded ? "crowd" : alone ? "alone" : "tried";
      return {
        kind: `${kind}.mine.usual`,
        title,
        content,
        barred,
        brief: crowded && turn.others.length + 1,
      };
    };
    const picture = wall(sent[0].message.players, (handle) => ({
      ...describe(handle),
      grab: move && handle !== sent.at(-1).message.forbidden && (() => move(handle)),
    }));
    const recent = past.slice(-TURNS_RECALLED);
    return [
      el("p.headline", {}, feeling(now, end, out), move && el("b", {}, " Grab a handle.")),
      picture,
      key(
        ["alone", "alone"],
        ["crowd", "forbidden"],
        ["tried", "tried before"],
        ["unknown", "never tried"],
      ),
      el("p.note.numbering", {}, OWN_NUMBERS),
      recent.length > 0 &&
        el(
          "div.recall",
          {},
          table("The latest turns", [
            ["Turn", ...recent.map((turn) => turn.turn)],
            ["Handle", ...recent.map((turn) => turn.held)],
            ["With", ...recent.map(company)],
          ]),
        ),
    ];
  }

  Hushroom.play({ truth, seat, fault, takesMoves: true });
})();
