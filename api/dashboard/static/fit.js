// A fit: its progress, and then its results, a tab for each section of its report.

import { download, get, post, remove, session } from "./api.js";
import { figureControls } from "./controls.js";
import { box, button, field, fill, h, link, paragraphs, problem, select, table } from "./dom.js";
import { figure } from "./figure.js";
import { participantsTab, PEOPLE_TABLES } from "./participants.js";
import { scenarioTab } from "./scenario.js";

const POLL_MS = 500;
const ORDER = ["Curves", "Indices", "Estimates", "Scenario", "Participants", "Checks", "Sample", "Methods", "Download"];
const allowedUnconverged = new Set();
let opened; // the fit last shown, so that changing tabs asks for nothing again

function progressPage(first, showAgain) {
  const bar = h("progress", { max: 100, "aria-label": "Progress" });
  const stage = h("span", { role: "status" }), share = h("span"), trouble = h("div");
  const display = ({ progress }) => {
    bar.value = progress.percent;
    if (stage.textContent !== progress.stage) stage.textContent = progress.stage;
    share.textContent = `, ${Math.round(progress.percent)}%`;
  };
  async function poll() {
    try {
      const job = await get(`jobs/${first.id}`);
      if (!bar.isConnected) return;
      if (!["queued", "running"].includes(job.status)) return showAgain();
      display(job);
      fill(trouble);
    } catch (error) {
      if (trouble.textContent !== error.message) fill(trouble, problem(error));
    }
    if (bar.isConnected) setTimeout(poll, POLL_MS);
  }
  display(first);
  setTimeout(poll, POLL_MS);
  return h("section", { class: "card narrow" },
    h("h1", {}, "Fitting"), bar, h("p", {}, stage, share), trouble,
    h("p", { class: "note" }, "The fit goes on if you leave this page."),
    session.full && h("p", { class: "actions" }, button("Cancel the fit", () => post(`jobs/${first.id}/cancel`))));
}

async function withheldPage(id, showAgain) {
  const report = await get(`fits/${id}/report`, { format: "json", allow_unconverged: true });
  const allow = () => allowedUnconverged.add(id) && showAgain();
  return [
    h("h1", {}, "The fit did not converge"),
    box(report.warnings, "warning"),
    h("p", { class: "actions" }, button("Show its estimates anyway", allow)),
  ];
}

function sectionTab(fit, { title, paragraphs: texts, tables, figures }) {
  const drawn = (name, controls, more = []) =>
    figure(() => [`${fit.path}/figures/${name()}`, { ...fit.query, ...controls.query(name()) }], [...more, ...controls.elements]);
  const tableFiles = ({ name, title }) => h("p", { class: "actions note" }, "Download:", ["csv", "xlsx"].map((format) =>
    link(format.toUpperCase(), () => download(`${fit.path}/tables/${name}`, { ...fit.query, format }), { "aria-label": `${title} as ${format}` })));
  if (title === "Curves") {
    const which = select(figures.map((each) => [each.name, each.title]));
    return drawn(() => which.value, figureControls(fit, figures), [field("Curve", which)]);
  }
  const [first, ...others] = tables.map((each) => table(each, tableFiles(each)));
  return [
    texts.length > 0 && h("section", { class: "card" }, h("h2", {}, title), paragraphs(texts)),
    first,
    figures.map((each) => drawn(() => each.name, figureControls(fit, [each]))),
    others,
    title === "Methods" && h("details", { class: "card" }, h("summary", {}, "Full specification"), h("pre", {}, JSON.stringify(fit.report.record, null, 1))),
  ];
}

function downloadTab(fit) {
  const files = [
    ["Report", "One page with the tables, figures, diagnostics and methods.", "report"],
    ["Tables", "All tables in one Excel workbook, unrounded.", "tables", { format: "xlsx" }],
    ["Bundle", "Repeats the fit with your data file: demandpool fit FILE --spec bundle.zip", "bundle"],
    fit.report.routes.includes("draws") && ["Draws", "Every posterior draw, for ArviZ.", "draws"],
    fit.hasPeople && ["Participants", "Each person's estimates, as CSV. These are personal data.", "participants", { format: "csv" }],
  ];
  const entry = ([label, meaning, path, query]) =>
    h("p", { class: "actions file" }, button(label, () => download(`${fit.path}/${path}`, { ...fit.query, ...query })), meaning);
  const deleteFit = async () => {
    if (!confirm("Delete this fit and its results?")) return;
    await remove(fit.path);
    opened = null;
    location.hash = "#/";
  };
  return [
    h("section", { class: "card" }, h("h2", {}, "Download"), files.filter(Boolean).map(entry)),
    session.full && h("p", { class: "actions" }, link("Delete this fit", deleteFit)),
  ];
}

async function open(job) {
  const path = `fits/${job.id}`, query = job.status === "unconverged" ? { allow_unconverged: true } : {};
  const [result, report] = await Promise.all([get(path, query), get(`${path}/report`, { ...query, format: "json" })]);
  const estimated = session.full && report.routes.includes("participants");
  const hasPeople = estimated && (await get(`${path}/participants`, { ...query, limit: 1 })).items.length > 0;
  return { job, path, query, result, report, hasPeople };
}

export async function fitPage(id, wanted, showAgain) {
  if (opened?.job.id !== id) {
    const job = await get(`jobs/${id}`);
    if (["queued", "running"].includes(job.status)) return progressPage(job, showAgain);
    if (!job.result) return [h("h1", {}, job.status === "cancelled" ? "The fit was cancelled" : "The fit failed"), box(job.error ? [job.error.detail] : [], "warning")];
    if (job.status === "unconverged" && !allowedUnconverged.has(id)) return withheldPage(id, showAgain);
    opened = await open(job);
  }
  const fit = opened, { report, job } = fit;
  const tabs = new Map(report.sections.map((section) => [section.title, () => sectionTab(fit, section)]));
  if (report.routes.includes("scenarios")) tabs.set("Scenario", () => scenarioTab(fit));
  if (fit.hasPeople && report.kind in PEOPLE_TABLES) tabs.set("Participants", () => participantsTab(fit));
  tabs.set("Download", () => downloadTab(fit));
  const titles = ORDER.filter((title) => tabs.has(title));
  const current = titles.find((title) => title.toLowerCase() === wanted) ?? titles[0];
  const notes = [...report.notes, ...(job.data_deleted ? ["Some of this fit's data have since been deleted."] : [])];
  return [
    h("h1", {}, report.title),
    h("p", { class: "summary" }, report.summary,
      job.datasets.length > 0 && !job.data_deleted && [" · ", h("a", { href: `#/datasets/${job.datasets.join(",")}` }, "Fit these data again")]),
    box(report.warnings, "warning"),
    box(notes),
    h("nav", { "aria-label": "Results" }, titles.map((title) =>
      h("a", { href: `#/fits/${id}/${title.toLowerCase()}`, "aria-current": title === current && "page" }, title))),
    tabs.get(current)(),
  ];
}
