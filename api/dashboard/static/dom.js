// Small builders. Text only ever becomes text nodes, so nothing that a user wrote is read as HTML.

/** An element. Properties that start with "on" are listeners; children that are false or null are skipped. */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

let ids = 0;

export function field(label, control, hint) {
  control.id = `field-${++ids}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  const help = hint ? h("small", { id: `${control.id}-hint` }, hint) : null;
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, help);
}

/** Choices are values, or pairs of a value and its label. */
export function select(choices, properties = {}) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  return h("select", properties, pairs.map(([value, label]) => h("option", { value }, String(label))));
}

export const numberInput = (properties = {}) => h("input", { type: "number", step: "any", ...properties });

export function checkboxes(legend, names, checked) {
  const boxes = names.map((name) => h("input", { type: "checkbox", value: name, checked }));
  const setAll = (state) => () => boxes.forEach((box) => (box.checked = state));
  const element = h("fieldset", { hidden: !names.length },
    h("legend", {}, legend),
    h("div", { class: "choices" }, boxes.map((box) => h("label", {}, box, box.value))),
    names.length > 5 && h("p", { class: "actions" }, link("All", setAll(true)), link("None", setAll(false))));
  return { element, chosen: () => boxes.filter((box) => box.checked).map((box) => box.value) };
}

export const paragraphs = (texts, kind) => texts.map((text) => h("p", { class: kind }, text));
export const box = (texts, kind = "") => texts.length > 0 && h("div", { class: `box ${kind}` }, paragraphs(texts));
export const problem = (error) => h("p", { class: "box warning", role: "alert" }, error.message);

/** A button whose work may take a while, or fail: the reason then shows beside it. */
export function button(label, work, properties = {}) {
  let shown;
  const onclick = async () => {
    if (element.ariaBusy) return;
    shown?.remove();
    element.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      element.parentElement?.after((shown = problem(error)));
    } finally {
      element.ariaBusy = null;
    }
  };
  const element = h("button", { type: "button", ...properties, onclick }, label);
  return element;
}

export const link = (label, work, properties = {}) => button(label, work, { class: "link", ...properties });

/** Enter in any of its fields presses its last submit button. */
export const form = (...children) => h("form", { onsubmit: (event) => event.preventDefault() }, children);

/** A function that fills `holder` with what `make` gives. An answer that a later call has overtaken is dropped. */
export function loader(holder, make) {
  let latest = 0;
  return async (...given) => {
    const turn = ++latest;
    holder.ariaBusy = "true";
    const content = await make(...given).catch(problem);
    if (turn !== latest) return;
    fill(holder, content);
    holder.ariaBusy = null;
  };
}

export function table({ title, columns, rows, numeric = [], notes = [] }, ...below) {
  const kinds = columns.map((_, at) => (numeric[at] ? "number" : rows.some((cells) => cells[at]?.length > 14) ? "words" : null));
  // An estimate breaks only between its value and its interval.
  const parts = (cell, at) =>
    numeric[at] && typeof cell === "string" ? cell.split(/ (?=\()/).map((part) => [h("span", {}, part), " "]) : cell;
  const row = ([first, ...cells]) =>
    h("tr", {}, h("th", { scope: "row", class: kinds[0] }, first), cells.map((cell, at) => h("td", { class: kinds[at + 1] }, parts(cell, at + 1))));
  return h("section", { class: "card" },
    h("h2", {}, title),
    h("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": title },
      h("table", {},
        h("thead", {}, h("tr", {}, columns.map((name, at) => h("th", { scope: "col", class: kinds[at] }, name)))),
        h("tbody", {}, rows.map(row)))),
    paragraphs(notes, "note"),
    below);
}
