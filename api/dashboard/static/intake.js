// Shows how a file is read, and lets its mapping be corrected before anything is stored.

import { post } from "./api.js";
import { box, button, field, fill, form, h, loader, problem, select, table } from "./dom.js";
import { count, percent } from "./format.js";

const NUMBER = /^-?\d*\.?\d+(e-?\d+)?$/i;
const split = (text) => text.split(/[,\n]/).map((each) => each.trim()).filter(Boolean);
const TEXT = { write: (value) => value ?? "", read: (text) => text || null };
const LIST = { write: (values) => (values ?? []).join(", "), read: split };
const CODES = { ...LIST, read: (text) => split(text).map((code) => (NUMBER.test(code) ? Number(code) : code)) };
const PRICES = {
  write: (prices) =>
    Array.isArray(prices) ? prices.join(", ") : Object.entries(prices ?? {}).sort((a, b) => a[1] - b[1]).map((pair) => pair.join(" = ")).join("\n"),
  read(text) {
    const price = (written) => {
      if (!NUMBER.test(written.trim())) throw new Error(`"${written.trim()}" is not a price. Write it like 0.25.`);
      return Number(written);
    };
    if (!text.includes("=")) return text ? split(text).map(price) : null;
    const pair = (line) => [line.slice(0, line.lastIndexOf("=")).trim(), price(line.slice(line.lastIndexOf("=") + 1))];
    return Object.fromEntries(text.split("\n").filter((line) => line.trim()).map(pair));
  },
};
const column = () => h("input", { list: "columns" });
const FIELDS = [
  { name: "id", label: "Participant column", control: column },
  { name: "study", label: "Study column", control: column },
  { name: "study_name", label: "Or one study, named" },
  { name: "price", label: "Price column", control: column, hint: "In a long file.", tasks: true },
  { name: "quantity", label: "Answer column", control: column, hint: "In a long file.", tasks: true },
  { name: "conditions", label: "Condition columns", as: LIST, hint: "Such as visit or product.", tasks: true },
  { name: "missing", label: "Codes for a blank", as: CODES, hint: "Such as -99, 999." },
  { name: "decimal", label: "Decimal mark", control: () => select([["", "Work it out"], [".", "Point"], [",", "Comma"]]) },
  { name: "sheet", label: "Sheet" },
  { name: "drop", label: "Columns to leave out", as: LIST },
  { name: "keep", label: "Columns to keep", as: LIST, hint: "Although they look identifying." },
  {
    name: "prices", label: "Prices", as: PRICES, control: () => h("textarea", { rows: 5 }), tasks: true,
    hint: "A line of “column = price” for each; or a list, in the file's order.",
  },
];
const UNITS = { unit: ["Unit", "cigarettes"], currency: ["Currency", "$"], time_frame: ["Time frame", "day"] };

/** What a dataset holds, from its intake report. */
export function reportView({ read, studies, columns, warnings, rows, participants }) {
  const covariates = Object.entries(read.covariates).map(([name, kind]) => `${name} (${kind})`);
  const notes = [
    studies ? `Read as a ${read.layout} ${read.format} file. Covariates: ${covariates.join(", ") || "none"}.`
      : `Read as a ${read.format} table: ${count(rows)} rows of ${count(participants)} people.`,
    ...read.dropped_columns.map((each) => `Column “${each.column}” is not stored: ${each.reason}.`),
    ...read.notes,
  ];
  const held = studies ? {
    title: "Studies",
    columns: ["Study", "People", "Prices", "Blanks", "Zeros", "Pass screening", "Purchases after a zero", "Extreme answers"],
    numeric: [false, ...Array(7).fill(true)],
    rows: studies.map((each) => [
      each.study, count(each.participants), `${each.prices.length} (${each.prices[0]} to ${each.prices.at(-1)})`,
      count(each.blanks), percent(each.zero_share), `${count(each.systematic)} of ${count(each.series)}`,
      count(each.purchases_after_first_zero), count(each.extreme_answers),
    ]),
  } : {
    title: "Columns",
    columns: ["Column", "Different values", "Blanks", "Changes within a person"],
    numeric: [false, true, true],
    rows: columns.map((each) => [each.name, count(each.distinct), count(each.blanks), each.varies_within_people ? "yes" : "no"]),
  };
  return [box(notes), box(warnings, "warning"), table(held)];
}

export function intake(file, kind) {
  const tasks = kind === "purchase_task";
  const fields = FIELDS.filter((each) => tasks || !each.tasks)
    .map((each) => ({ as: TEXT, ...each, input: each.control?.() ?? h("input"), shown: "" }));
  const units = Object.entries(tasks ? UNITS : {}).map(([name, [label, like]]) => ({ name, label, like, input: h("input") }));
  const known = h("datalist", { id: "columns" });
  const report = h("div", { "aria-live": "polite" }, h("p", {}, "Reading the file…"));
  // Only what the user changed is sent, so that the rest is worked out afresh.
  const changed = {};

  function send(dry_run) {
    for (const each of fields) {
      if (each.input.value !== each.shown) changed[each.name] = each.as.read(each.input.value.trim());
      each.shown = each.input.value;
    }
    const stated = units.filter((each) => each.input.value.trim()).map((each) => [each.name, each.input.value.trim()]);
    const body = new FormData();
    body.append("file", file);
    body.append("mapping", JSON.stringify(stated.length ? { ...changed, units: Object.fromEntries(stated) } : changed));
    return post("datasets", body, { kind, dry_run });
  }

  const read = loader(report, async () => {
    try {
      const found = (await send(true)).report;
      const { mapping, covariates, dropped_columns } = found.read;
      for (const each of fields) each.input.value = each.shown = each.as.write(mapping[each.name]);
      const names = [mapping.id, mapping.study, mapping.price, mapping.quantity, ...Object.keys(covariates)];
      fill(known, [...names, ...dropped_columns.map((each) => each.column)].filter(Boolean).map((value) => h("option", { value })));
      return reportView(found);
    } catch (error) {
      details.open = true;
      return problem(error);
    }
  });
  const store = async () => (location.hash = `#/datasets/${(await send(false)).id}`);
  const details = h("details", {},
    h("summary", {}, "Change how it is read"),
    form(
      h("div", { class: "controls" }, fields.map((each) => field(each.label, each.input, each.hint))),
      known,
      h("p", { class: "actions" }, button("Read again", read, { type: "submit" }))));
  read();
  return [
    h("h2", {}, `How ${file.name} was read`),
    report,
    h("section", { class: "card" },
      details,
      h("div", { class: "controls" }, units.map((each) => field(each.label, each.input, `For the axes, such as “${each.like}”.`))),
      h("p", { class: "actions" }, button("Use these data", store, { class: "primary" }), h("small", {}, "Nothing is stored until then."))),
  ];
}
