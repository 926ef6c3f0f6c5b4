// From a form to a spec, for purchase tasks and for plain tables.

import { post } from "./api.js";
import { button, checkboxes, field, form, h, numberInput, select } from "./dom.js";

const unique = (values) => [...new Set(values)];
const given = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value !== "" && value != null));

function taskOptions(reports) {
  const listed = reports.flatMap((report) => report.studies.map((each) => each.study));
  // Pooling may merge or rename studies of one name, so a name would not say which is meant.
  const names = unique(listed.map((name) => name.toLowerCase())).length < listed.length ? [] : listed;
  const conditions = new Map();
  for (const [name, values] of reports.flatMap((report) => Object.entries(report.conditions))) {
    conditions.set(name, unique([...(conditions.get(name) ?? []), ...values]));
  }
  const columns = unique(reports.flatMap((report) => Object.keys(report.read.covariates)));
  const studies = checkboxes("Studies", names, true);
  const covariates = checkboxes("Covariates", columns.filter((name) => !conditions.has(name)), false);
  const choices = [...conditions].map(([name, values]) => ({ name, values, input: select([...values, ["", "All, compared"]]) }));
  const kind = select([
    ["demand", "Hierarchical demand model"], ["two_step", "One-step beside two-step"],
    ["sensitivity", "Sensitivity to each study"], ["classic", "Classic least-squares curves"],
  ]);
  const preset = select([["default", "Default"], ["published", "As published"]]);
  const equation = select([["exponentiated", "Exponentiated"], ["exponential", "Exponential"], ["simplified", "Simplified"]]);
  const screening = select([["flag", "Keep them"], ["exclude", "Leave them out"]]);
  const maxPrice = numberInput({ min: 0, placeholder: "No limit" });
  const [presetField, equationField] = [field("Model", preset), field("Equation", equation)];
  const isClassic = () => kind.value === "classic";
  const adapt = () => {
    presetField.hidden = covariates.element.disabled = isClassic();
    equationField.hidden = !isClassic();
  };
  kind.addEventListener("change", adapt);
  adapt();

  function spec() {
    const where = given(Object.fromEntries(choices.map(({ name, values, input }) => [name, values[input.selectedIndex]])));
    const compared = choices.filter(({ name }) => !(name in where)).map(({ name }) => ({ name, categorical: true }));
    if (names.length && !studies.chosen().length) throw new Error("Tick at least one study.");
    if (studies.chosen().length < names.length) where.study = studies.chosen();
    const own = isClassic() ? { equation: equation.value } : { preset: preset.value, covariates: [...compared, ...covariates.chosen()] };
    return given({ kind: kind.value, where, screening: screening.value, max_price: maxPrice.value && Number(maxPrice.value), ...own });
  }
  const controls = [
    field("Analysis", kind), presetField, equationField, field("Highest price to use", maxPrice),
    field("Those who fail screening", screening), choices.map((each) => field(each.name, each.input)),
  ];
  const all = !names.length && h("p", { class: "note" }, "Some of these files' studies share a name, so all are fitted.");
  return { spec, elements: [studies.element, all, covariates.element, h("div", { class: "controls" }, controls)] };
}

function tableOptions(reports) {
  const columns = unique(reports.flatMap(({ read, columns }) => columns.map((each) => each.name).filter((name) => name !== read.mapping.id)));
  const optional = () => select([["", "None"], ...columns]);
  const family = select([["poisson", "Counts (Poisson)"], ["weibull", "Times (Weibull)"], ["binomial", "Successes (binomial)"]]);
  const method = select([["ml", "Maximum likelihood"], ["bayes", "Full Bayes"]]);
  const [outcome, slope, extra] = [select([["", "Choose…"], ...columns]), optional(), optional()];
  const EXTRAS = { poisson: ["exposure", "Time at risk"], weibull: ["event", "Event (1) or censored (0)"], binomial: ["trials", "Trials"] };
  const extraField = field(EXTRAS.poisson[1], extra);
  family.addEventListener("change", () => {
    extraField.firstChild.textContent = EXTRAS[family.value][1];
    extra.value = "";
  });
  const fixed = checkboxes("Fixed effects", columns, false);

  function spec() {
    if (!outcome.value) throw new Error("Choose the outcome.");
    return given({
      kind: "combined", family: family.value, outcome: outcome.value, method: method.value, slope: slope.value,
      fixed: fixed.chosen(), [EXTRAS[family.value][0]]: extra.value,
    });
  }
  const controls = [field("Outcome", outcome), field("Family", family), extraField, field("Slope that varies by subject", slope), field("Method", method)];
  return { spec, elements: [h("div", { class: "controls" }, controls), fixed.element] };
}

export function fitForm(datasets) {
  if (unique(datasets.map((each) => each.kind)).length > 1) throw new Error("Purchase tasks and plain tables cannot be pooled.");
  const options = (datasets[0].kind === "table" ? tableOptions : taskOptions)(datasets.map((each) => each.report));
  const more = h("textarea", { rows: 3, spellcheck: "false" });

  async function start() {
    let added;
    try {
      added = JSON.parse(more.value.trim() || "{}");
    } catch (error) {
      throw new Error(`The further settings are not JSON: ${error.message}`);
    }
    const chosen = options.spec();
    const where = { ...chosen.where, ...added?.where };
    const job = await post("fits", { datasets: datasets.map((each) => each.id), spec: { ...chosen, ...added, where } });
    location.hash = `#/fits/${job.id}`;
  }
  return h("section", { class: "card" },
    h("h2", {}, "Fit a model"),
    form(
      options.elements,
      h("details", {}, h("summary", {}, "Further settings"), field("Any fields of the spec, as JSON", more, 'Such as {"seed": 2, "interval": 0.9}.')),
      h("p", { class: "actions" }, button("Start the fit", start, { type: "submit", class: "primary" }))));
}
