// The host's form: the teams and settings of the next deal.
"use strict";

/** `deal` is given the form's choice. */
Hushroom.setup = (deal) => {
  const { el } = Hushroom;
  const form = document.getElementById("setup");
  const part = (name) => form.querySelector(`.${name}`);
  const options = (values, chosen, text = (value) => value) =>
    values.map((value) => el("option", { value, selected: value === chosen ? "" : null }, text(value)));
  const check = (checked) => el("input", { type: "checkbox", checked: checked ? "" : null });
  let offer = null;

  const chosenSides = () =>
    [...part("sides").children].map((row) => [
      row.querySelector("select").value,
      row.querySelector("input").checked,
    ]);

  function showSides(sides) {
    const without = (index) => () => {
      showSides(chosenSides().toSpliced(index, 1));
      part("add").focus();
    };
    const row = ([bot, person], index) =>
      el(
        "li",
        {},
        el("label", {}, `Team ${index + 1}`, el("select", {}, options(offer.bots, bot))),
        el("label.tick", {}, check(person), "with a person in its first seat"),
        offer.anySides &&
          sides.length > 1 &&
          el("button", { type: "button", click: without(index) }, "Remove"),
      );
    part("sides").replaceChildren(...sides.map(row));
  }

  function field({ name, help, value, default: usual, choices }) {
    const control = choices
      ? el("select", { name }, options(["", ...choices], value, (each) => each || usual || "default"))
      : el("input", { name, value, placeholder: usual, autocomplete: "off" });
    return el("label", {}, name.replaceAll("_", " "), control, el("small", {}, help));
  }

  function show(update) {
    offer = update;
    showSides(offer.sides);
    const limits = offer.settings.filter(({ ofGame }) => !ofGame);
    part("rules").replaceChildren(...offer.settings.filter(({ ofGame }) => ofGame).map(field));
    part("limits").replaceChildren(...limits.map(field));
    part("limits").parentElement.hidden = limits.length === 0;
    part("add").hidden = !offer.anySides;
    part("next").open = offer.waiting;
    part("go").textContent = offer.waiting ? "Deal" : "Deal again";
    form.hidden = false;
  }

  /** Nobody may play a deal that has been shown. */
  function dealt(withPeople) {
    part("same").hidden = withPeople;
    if (withPeople) part("same").control.checked = false;
  }

  part("add").addEventListener("click", () => showSides([...chosenSides(), [offer.bots[0], false]]));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const settings = Object.fromEntries(new FormData(form));
    deal({ sides: chosenSides(), settings, same: part("same").control.checked });
    document.activeElement.blur(); // the keys are the viewer's again
  });
  return { show, dealt, dealAgain: () => deal({}), hide: () => (form.hidden = true) };
};
