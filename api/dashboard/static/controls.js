// Controls for the options that figures and scenarios take.

import { field, h, numberInput, select } from "./dom.js";

/** The levels of each categorical or two-valued covariate of a demand fit. */
export function levelsOf(result) {
  const levels = new Map();
  for (const [name, value] of (result.subgroups ?? []).flatMap((index) => Object.entries(index.setting.given))) {
    levels.set(name, [...new Set([...(levels.get(name) ?? []), value])]);
  }
  return levels;
}

/** `more` are choices that come before the population's: a label and its query. */
export function placeControl(result, more = []) {
  const choices = [
    ...more,
    ["The population", { level: "population" }],
    ["A new study", { level: "new_study" }],
    ...result.studies.map(({ name }) => [`Study: ${name}`, { study: name }]),
  ];
  const input = select(choices.map(([label]) => label)), several = result.studies.length > 1;
  return { elements: several ? [field("For", input)] : [], query: () => (several ? choices[input.selectedIndex][1] : {}) };
}

/** `by` is the control that compares a covariate's levels; that covariate cannot also be fixed. */
export function covariateControls(result, by) {
  const levels = levelsOf(result);
  const inputs = [...new Set(result.spec.covariates.flatMap(({ name, of }) => of ?? [name]))].map((name) => {
    const free = (properties) => (name in result.covariate_centres ? numberInput(properties) : h("input", properties));
    return [name, levels.has(name) ? select([["", "As in the sample"], ...levels.get(name)]) : free({ placeholder: "As in the sample" })];
  });
  by?.addEventListener("change", () => inputs.forEach(([name, input]) => (input.disabled = name === by.value)));
  const fixed = () => inputs.filter(([, input]) => input.value !== "" && !input.disabled);
  return {
    elements: inputs.map(([name, input]) => field(name, input)),
    query: () => ({ covariate: fixed().map(([name, input]) => `${name}:${input.value}`) }),
  };
}

export function subgroupControl(result) {
  const names = [...levelsOf(result).keys()], input = select([["", "None"], ...names]);
  return { input, elements: names.length ? [field("Subgroups", input)] : [], query: () => ({ by: input.value }) };
}

const simple = (name, label, input) => ({ elements: [field(label, input)], query: () => ({ [name]: input.value }) });

export const together = (controls) => ({
  elements: controls.flatMap((each) => each.elements),
  query: () => Object.assign({}, ...controls.map((each) => each.query())),
});

/** For one or several figures, as the API lists them. The query holds only what the named one takes. */
export function figureControls({ result }, figures) {
  const [{ options, names }] = figures, takes = (option) => options.includes(option), controls = [];
  const subgroups = takes("by") ? subgroupControl(result) : null;
  if (takes("level")) {
    controls.push(placeControl(result, [["All together", {}], ["Each study apart", { level: "study" }]]));
  } else if (takes("study") && result.studies.length > 1) {
    controls.push(simple("study", "Study", select([["", "All"], ...result.studies.map((each) => each.name)])));
  }
  if (subgroups) controls.push(subgroups);
  if (Object.keys(names).length) controls.push(simple("name", "Show", select([["", "The main ones"], ...Object.entries(names)])));
  if (takes("covariate")) controls.push(covariateControls(result, subgroups?.input));
  if (takes("max_price")) controls.push(simple("max_price", "Up to price", numberInput({ min: 0, placeholder: "All asked" })));
  const all = together(controls);
  return {
    elements: all.elements,
    query(name) {
      const taken = figures.find((each) => each.name === name).options;
      return Object.fromEntries(Object.entries(all.query()).filter(([option]) => taken.includes(option)));
    },
  };
}
