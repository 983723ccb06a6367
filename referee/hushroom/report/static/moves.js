// A person's moves: the keyboard among a picture's choices, or a plain box if it offers none.
"use strict";

/** Returns `offer`, which takes the function that makes a move, or nothing if none is due. */
Hushroom.moves = (pictures) => {
  const form = document.getElementById("answer");
  const choices = () => [...document.querySelectorAll("#seat button.choice:enabled")];
  let due;

  /** The nearest choice in a row above or below. */
  function across(from, direction) {
    const here = from.getBoundingClientRect();
    const distance = (choice) => {
      const there = choice.getBoundingClientRect();
      const down = (there.y - here.y) * direction;
      return down < here.height / 2 ? Infinity : 100 * down + Math.abs(there.x - here.x);
    };
    const ranked = choices().map((choice) => [distance(choice), choice]);
    return ranked.filter(([far]) => far < Infinity).sort(([a], [b]) => a - b)[0]?.[1];
  }

  document.getElementById("seat").addEventListener("keydown", (event) => {
    const all = choices();
    const at = all.indexOf(event.target);
    const next = {
      ArrowLeft: () => all.at(at - 1),
      ArrowRight: () => all[(at + 1) % all.length],
      ArrowUp: () => across(event.target, -1),
      ArrowDown: () => across(event.target, 1),
      Home: () => all[0],
      End: () => all.at(-1),
    }[event.key];
    if (at < 0) return;
    // A key that is held down must not go on to answer the next request.
    if (next || (event.repeat && event.key !== "Tab")) event.preventDefault();
    next?.()?.focus();
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { value } = form.elements.move;
    let move = value;
    try {
      move = JSON.parse(value);
    } catch {
      // a bare word is meant as text
    }
    due?.(move);
  });

  function offer(move) {
    const isNew = move && move !== due;
    due = move;
    form.hidden = !move || Boolean(pictures.takesMoves);
    if (!isNew || document.activeElement.closest("#setup")) return;
    form.reset();
    const first = choices().find((choice) => choice.matches(".usual")) ?? choices()[0];
    (first ?? form.elements.move).focus({ preventScroll: true });
  }

  return { offer };
};
