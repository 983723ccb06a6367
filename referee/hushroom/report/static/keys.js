// Who gets a key: the viewer, or the control that has the focus.
"use strict";

/** Listens for the keys of `actions`, which are named in lower case, while `ready` holds. */
Hushroom.keys = (actions, ready) => {
  const MOVING = /^(Arrow|Home|End)/;
  let byKeyboard = false;
  let spaceTaken = false;

  /** A control that was only clicked has the focus too, but nobody means to type at it. */
  function belongsToFocus({ key, target }) {
    if (target.matches("form :is(input, select)")) return true;
    if (!byKeyboard) return false;
    if (key === " ") return target.matches("button, select, summary, [type=checkbox]");
    return MOVING.test(key) && target.matches(".scroll") && target.scrollWidth > target.clientWidth;
  }

  addEventListener("pointerdown", () => (byKeyboard = false));
  addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey } = event;
    byKeyboard ||= key === "Tab";
    spaceTaken = false;
    if (!ready() || event.defaultPrevented || ctrlKey || metaKey || altKey) return;
    if (!Object.hasOwn(actions, key?.toLowerCase()) || belongsToFocus(event)) return;
    event.preventDefault();
    spaceTaken = key === " ";
    actions[key.toLowerCase()](event);
  });
  // Some browsers press the focused button when the space bar comes up.
  addEventListener("keyup", (event) => spaceTaken && event.preventDefault());
};
