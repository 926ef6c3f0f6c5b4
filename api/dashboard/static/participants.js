// Single people: a searchable list, one person's curve, and figures of everyone's estimates.

import { get } from "./api.js";
import { button, field, fill, h, link, loader, select, table } from "./dom.js";
import { figure } from "./figure.js";
import { estimate, number, pValue } from "./format.js";

const PAGE = 15;
const INDICES = [["intensity", "Intensity"], ["alpha", "Alpha"], ["pmax", "Pmax"], ["omax", "Omax"], ["breakpoint", "Breakpoint"]];
const remarks = (...texts) => texts.filter(Boolean).join("; ");
const BEYOND = { pmax: "pmax_at_edge", omax: "pmax_at_edge", breakpoint: "breakpoint_beyond_prices" };
const conditionOf = (person) => Object.entries(person.condition ?? {});
const conditionInWords = (person) => conditionOf(person).filter(([, value]) => value != null).map((pair) => pair.join(" = ")).join(", ");
const outlyingRow = (row) => `row ${row.row} is outlying (outcome ${row.outcome}, adjusted p ${pValue(row.p_adjusted)})`;

/** A breakpoint far above every price is no number to quote. */
function personIndex(person, name, result) {
  const top = Math.max(...person.prices, result.studies.find((each) => each.name === person.study).prices.at(-1));
  if (name === "breakpoint" && person.breakpoint?.lower > top) return `above ${top}*`;
  return estimate(person[name]) + (person[BEYOND[name]] ? "*" : "");
}

export const PEOPLE_TABLES = {
  demand: {
    columns: INDICES.map(([, label]) => label),
    cells: (person, result) => INDICES.map(([name]) => personIndex(person, name, result)),
    remark: (person) => remarks(person.reason, person.outlying && "outlying", person.bought_after_zero && "bought after a zero",
      person.outlying_prices.length && `outlying answers: ${person.outlying_prices.length}`),
    notes: ["Posterior medians with credible intervals. * Lies at or beyond the end of the prices asked."],
    figures: [["estimates", INDICES], ["shrinkage", INDICES.filter(([name]) => ["intensity", "omax"].includes(name))]],
  },
  classic: {
    columns: ["Q0", "Alpha", "Pmax", "Omax", "R²"],
    cells: (person) => ["q0", "alpha", "pmax", "omax", "r_squared"].map((name) => number(person[name])),
    remark: (person) => remarks(person.reason, person.pmax_beyond_prices && "Pmax is beyond the prices asked"),
    figures: [["estimates"]],
  },
  combined: {
    columns: ["Intercept", "z", "Adjusted p"],
    cells: (subject) => [estimate(subject.effects[0]), number(subject.z), pValue(subject.p_adjusted)],
    remark: (subject) => remarks(subject.outlier && "outlying", ...subject.observations.filter((row) => row.outlier).map(outlyingRow)),
  },
};

/** Subjects who are outlying, or have an observation that is. The API filters only by the first. */
async function combinedOutliers({ path, query }) {
  const found = [];
  let after, hasEffect = false, hasTheta = false;
  do {
    const page = await get(`${path}/participants`, { ...query, limit: 1000, after });
    found.push(...page.items.filter((each) => each.outlier || each.observations.some((row) => row.outlier)));
    hasEffect ||= page.items.some((each) => each.effects.length);
    hasTheta ||= page.items.some((each) => each.observations.some((row) => row.theta));
    after = page.next;
  } while (after != null);
  return { found, figures: [hasEffect && ["estimates"], hasTheta && ["conjugate"], ["residuals"]].filter(Boolean) };
}

export function participantsTab(fit) {
  const { path, query, result } = fit, kind = PEOPLE_TABLES[result.kind], curve = h("div", { tabindex: -1 });
  const drawn = (name, more, controls) => figure(() => [`${path}/participants/figures/${name}`, { ...query, ...more() }], controls);
  const showCurve = (person) => {
    const condition = conditionOf(person).map(([name, value]) => `${name}:${value ?? ""}`);
    return fill(curve, drawn("consumption", () => ({ study: person.study, id: person.id, condition })));
  };

  function peopleTable(title, people, ...below) {
    const choose = (person) => () => showCurve(person).focus();
    const under = people.some((person) => person.condition) ? [conditionInWords] : [];
    const label = (person) => `Curve of ${[person.id, person.study, conditionInWords(person)].filter(Boolean).join(", ")}`;
    const rows = people.map((person) => [
      result.kind === "demand" ? link(person.id, choose(person), { "aria-label": label(person) }) : person.id,
      person.study, ...under.map((words) => words(person)), ...kind.cells(person, result), kind.remark(person),
    ]);
    const numeric = [false, false, ...under.map(() => false), ...kind.columns.map(() => true)];
    const notes = people.length ? kind.notes : ["Nobody."];
    return table({ title, columns: ["Id", "Study", ...under.map(() => "Condition"), ...kind.columns, "Remarks"], rows, numeric, notes }, below);
  }

  const study = select([["", "All"], ...(result.studies ?? []).map((each) => each.name)]), id = h("input", { type: "search" });
  const outlying = select([["", "Everyone"], ["true", "Only the outlying"]]);
  const list = h("div", { tabindex: -1 });
  // `starts` are the cursors of the pages up to this one.
  const showPage = loader(list, async (starts = [null]) => {
    const asked = { study: study.value, id: id.value.trim(), outlying: outlying.value, limit: PAGE, after: starts.at(-1) };
    const { items, next } = await get(`${path}/participants`, { ...query, ...asked });
    if (result.kind === "demand" && items.length && starts.length === 1) showCurve(items[0]);
    const turn = (label, to) => button(label, () => showPage(to).then(() => list.focus()));
    return peopleTable("Participants", items,
      h("p", { class: "actions" }, starts.length > 1 && turn("Previous", starts.slice(0, -1)), next != null && turn("Next", [...starts, next])));
  });
  const overview = ([name, indices]) => {
    const index = indices && select(indices);
    return drawn(name, () => ({ name: index?.value }), index ? [field("Index", index)] : []);
  };
  const outliers = h("div");
  if (result.kind === "combined") {
    loader(outliers, async () => {
      const { found, figures } = await combinedOutliers(fit);
      return [peopleTable("Outliers", found), figures.map(overview)];
    })();
  }
  showPage();
  const filters = [result.studies?.length > 1 && field("Study", study), field("Id", id), result.kind === "demand" && field("Show", outlying)];
  return [outliers, h("div", { class: "controls", onchange: () => showPage() }, filters), curve, list, kind.figures?.map(overview)];
}
