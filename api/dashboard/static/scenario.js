// Sliders for a change of price, and what the fit says it would do.

import { get } from "./api.js";
import { covariateControls, placeControl, subgroupControl, together } from "./controls.js";
import { box, field, h, loader, numberInput, table } from "./dom.js";
import { estimate, number, percent, points } from "./format.js";

const SETTLE_MS = 120;
const FEW_BUYERS = "fewer than a tenth of people still buy";
const ROUND = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];
const OUTCOMES = {
  mean_consumption: "Mean consumption per person",
  mean_expenditure: "Mean spending per person",
  stopped: "Share who have stopped",
  consumption: "A typical buyer's consumption",
  expenditure: "A typical buyer's spending",
};

const withSign = (write) => (value) => (value > 0 ? "+" : "") + write(value);

/** Round prices, evenly spread on a log scale over those asked. */
function stops(result) {
  const asked = result.studies.flatMap((each) => each.prices), positive = asked.filter((price) => price > 0);
  const [low, high] = [Math.min(...positive), Math.max(...positive)], found = [Math.min(...asked), low, high];
  for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); power++) {
    found.push(...ROUND.map((step) => Number(`${step}e${power}`)).filter((price) => price > low && price < high));
  }
  return [...new Set(found)].filter(Number.isFinite).sort((a, b) => a - b);
}

function priceSlider(label, prices, start) {
  const nearest = (price) => prices.reduce((best, each, at) => (Math.abs(each - price) < Math.abs(prices[best] - price) ? at : best), 0);
  const slider = h("input", { type: "range", min: 0, max: prices.length - 1, value: nearest(start), "aria-label": `${label}, slider` });
  const exact = numberInput({ min: 0 });
  const follow = () => (slider.ariaValueText = exact.value = prices[slider.value]);
  slider.addEventListener("input", follow);
  exact.addEventListener("input", () => {
    slider.value = nearest(Number(exact.value));
    slider.ariaValueText = exact.value;
  });
  follow();
  return { element: h("div", { class: "slider" }, field(label, exact), slider), exact };
}

function scenarioView(found, interval) {
  const who = Object.entries(found.setting.given).map(([name, value]) => `${name} = ${value}`).join(", ");
  const rows = Object.entries(OUTCOMES).filter(([name]) => found[name]).map(([name, label]) => {
    const { before, after, difference, relative } = found[name], write = name === "stopped" ? percent : number;
    const change = name === "stopped" ? `${estimate(difference, withSign(points))} points` : estimate(relative, withSign(percent));
    return [label, change, estimate(before, write), estimate(after, write)];
  });
  const cut = (price, whose) => price && (price.reason ??
    `To cut ${whose} by ${+(100 * found.cut).toFixed(1)}%, the price would go from ${found.from_price} to ${estimate(price)}` +
    `${price.beyond_prices ? ", beyond the prices asked" : ""}${price.few_buyers ? `, where ${FEW_BUYERS}` : ""}.`);
  const list = found.setting.price_list;
  const notes = [
    `Posterior medians, with ${+(100 * interval).toFixed(1)}% credible intervals. Means count those who have stopped as 0.`,
    found.few_buyers && `At the higher price ${FEW_BUYERS}, so a typical buyer stands for hardly anyone.`,
    list && `Stopping is for the price list ${list.join(", ")}.`,
  ];
  const columns = ["Outcome", "Change", `At ${found.from_price}`, `At ${found.to_price}`];
  const title = `From ${found.from_price} to ${found.to_price}${who && `, for ${who}`}`;
  const cuts = [cut(found.price_for_cut, "mean consumption"), cut(found.typical_price_for_cut, "a typical buyer's consumption")];
  return [
    box([found.beyond_prices && "A price lies beyond those asked, so this is an extrapolation.", found.reason].filter(Boolean), "warning"),
    rows.length > 0 && table({ title, columns, rows, numeric: [false, true, true, true], notes: notes.filter(Boolean) }, box(cuts.filter(Boolean))),
  ];
}

export function scenarioTab({ path, query, result }) {
  const prices = stops(result), middle = prices[Math.floor(prices.length / 2)];
  const [from, to] = [priceSlider("Price now", prices, middle), priceSlider("New price", prices, 2 * middle)];
  const subgroups = subgroupControl(result), cut = numberInput({ min: 1, max: 99, value: 25 });
  const setting = together([placeControl(result), subgroups, covariateControls(result, subgroups.input)]);
  const answer = h("div", { "aria-live": "polite" });
  const ask = loader(answer, async () => {
    if (!from.exact.value || !to.exact.value) return box(["Give both prices."]);
    const asked = { from_price: from.exact.value, to_price: to.exact.value, cut: cut.value && cut.value / 100 };
    const { scenarios } = await get(`${path}/scenarios`, { ...query, ...setting.query(), ...asked });
    return scenarios.map((each) => scenarioView(each, result.spec.interval));
  });
  let timer;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(ask, SETTLE_MS);
  };
  ask();
  return [
    h("section", { class: "card", oninput },
      h("h2", {}, "What if the price changed?"), from.element, to.element,
      h("div", { class: "controls" }, setting.elements, field("Cut to aim for, in %", cut))),
    answer,
  ];
}
