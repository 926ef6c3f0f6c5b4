// Numbers and dates, written as the report writes them.

const NONE = "–";
const threeFigures = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const signed = (text) => text.replace("-", "−");

export const count = (value) => value.toLocaleString("en");
export const date = (text) => new Date(text).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const percent = (share) => (share == null ? NONE : signed(`${(100 * share).toFixed(1)}%`));
export const points = (share) => signed((100 * share).toFixed(1));
export const pValue = (value) => (value == null ? NONE : value < 0.001 ? "< 0.001" : value.toFixed(3));

export function number(value) {
  if (value == null) return NONE;
  if (value === 0 || Math.abs(value) >= 1e7 || Math.abs(value) < 1e-4) return signed(value ? value.toExponential(2) : "0");
  return signed(Math.abs(value) >= 1000 ? count(Math.round(value)) : threeFigures.format(value));
}

export function estimate(summary, write = number) {
  const middle = summary?.median ?? summary?.mean;
  if (middle == null) return NONE;
  return summary.lower == null ? write(middle) : `${write(middle)} (${write(summary.lower)} to ${write(summary.upper)})`;
}
