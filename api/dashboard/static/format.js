// Numbers and dates. Numbers are written exactly as demandpool/report/wording.py writes them, and a test holds that.

const NONE = "–";

// Given all of a number's digits, Intl rounds it as Python does.
function rounded(value, decimals, more = {}) {
  const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, roundingMode: "halfEven", ...more };
  return new Intl.NumberFormat("en", options).format(value.toPrecision(100)).replaceAll("-", "−");
}

export const count = (value) => value.toLocaleString("en");
export const date = (text) => new Date(text).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const points = (share) => rounded(100 * share, 1, { useGrouping: false });
export const percent = (share) => (share == null ? NONE : `${points(share)}%`);
export const pValue = (value) => (value == null ? NONE : value < 0.001 ? "< 0.001" : rounded(value, 3, { useGrouping: false }));

export function number(value) {
  if (value == null) return NONE;
  if (value === 0) return "0";
  const power = Number(value.toExponential(2).split("e")[1]);
  if (-5 < power && power < 7) return rounded(value, Math.max(2 - power, 0));
  const [digits] = rounded(value, 2, { notation: "scientific" }).split("E");
  return `${digits}e${power < 0 ? "−" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

export function estimate(summary, write = number) {
  const middle = summary?.median ?? summary?.mean;
  if (middle == null) return NONE;
  return summary.lower == null ? write(middle) : `${write(middle)} (${write(summary.lower)} to ${write(summary.upper)})`;
}
