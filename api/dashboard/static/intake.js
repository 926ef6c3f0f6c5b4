// Shows how a file is read, and lets its mapping be corrected before anything is stored.

import { post } from "./api.js";
import { box, button, field, fill, form, h, loader, problem, select, table } from "./dom.js";
import { count, number, percent } from "./format.js";

const TEXT = { write: (value) => value ?? "", read: (text) => text || null };
const LIST = {
  write: (values) => (values ?? []).join(", "),
  read: (text) => text.split(/[,;\t\n]/).map((each) => each.trim()).filter(Boolean),
};
// The service reads lists of numbers as they were typed or pasted.
const CODES = { write: (values) => (values ?? []).join("; "), read: (text) => text || [] };
const PRICES = {
  ...TEXT,
  write: (prices) =>
    Array.isArray(prices) ? prices.join(", ") : Object.entries(prices ?? {}).sort((a, b) => a[1] - b[1]).map((pair) => pair.join(" = ")).join("\n"),
};
const choice = (first, ...others) => () => select([["", first], ...others]);
const column = () => h("input", { list: "columns" });
const FIELDS = [
  {
    name: "layout", label: "Layout", tasks: true,
    control: choice("Work it out", ["long", "A row per answer"], ["wide", "A row per person"], ["prices_down", "A row per price"]),
  },
  { name: "id", label: "Participant column", control: column },
  { name: "study", label: "Study column", control: column },
  { name: "study_name", label: "Or one study, named" },
  { name: "price", label: "Price column", control: column, hint: "In a long file.", tasks: true },
  { name: "quantity", label: "Answer column", control: column, hint: "In a long file.", tasks: true },
  { name: "conditions", label: "Condition columns", as: LIST, hint: "Such as visit or product.", tasks: true },
  { name: "repeats", label: "Several answers at one price", control: choice("Refuse", ["mean", "Take their mean"]), tasks: true },
  { name: "missing", label: "Codes for a blank", as: CODES, hint: "Such as -99, 999." },
  { name: "real", label: "True values", as: CODES, hint: "That look like codes for a blank." },
  { name: "decimal", label: "Decimal mark", control: choice("Work it out", [".", "Point"], [",", "Comma"]) },
  { name: "encoding", label: "Encoding", hint: "Such as cp1250, if letters look wrong." },
  { name: "sheet", label: "Sheet" },
  { name: "drop", label: "Columns to leave out", as: LIST },
  { name: "keep", label: "Columns to keep", as: LIST, hint: "Although they look identifying." },
  {
    name: "prices", label: "Prices", as: PRICES, control: () => h("textarea", { rows: 5 }), tasks: true,
    hint: "A line of “column = price” for each; or a list, in the file's order.",
  },
];
const UNITS = { unit: ["Unit", "cigarettes"], currency: ["Currency", "$"], time_frame: ["Time frame", "day"] };

function valuesOf({ lowest, highest, levels, distinct }) {
  return lowest === null ? levels?.join(", ") ?? `${count(distinct)} values` : `${number(lowest)} to ${number(highest)}`;
}

/** What a dataset holds, from its intake report. */
export function reportView({ read, studies, columns, covariates, conditions = {}, warnings, rows, participants }) {
  const values = Object.fromEntries(covariates.map((each) => [each.name, valuesOf(each)]));
  const traits = Object.entries(read.covariates).filter(([name]) => !Object.hasOwn(conditions, name))
    .map(([name, kind]) => `${name} (${values[name] ?? kind})`);
  const notes = [
    studies ? `Read as a ${read.layout.replace("_", "-")} ${read.format} file. Covariates: ${traits.join("; ") || "none"}.`
      : `Read as a ${read.format} table: ${count(rows)} rows of ${count(participants)} people.`,
    ...Object.entries(conditions).map(([name, levels]) => `Conditions by ${name}: ${levels.join(", ")}.`),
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
    columns: ["Column", "Values", "Different values", "Blanks", "Changes within a person"],
    numeric: [false, false, true, true],
    rows: columns.map((each) => [each.name, values[each.name] ?? "", count(each.distinct), count(each.blanks), each.varies_within_people ? "yes" : "no"]),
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
