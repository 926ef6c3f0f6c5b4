// One or several datasets: what was observed, and the form that starts a fit.

import { get, remove, session } from "./api.js";
import { field, h, link, select } from "./dom.js";
import { figure } from "./figure.js";
import { fitForm } from "./fit_form.js";
import { reportView } from "./intake.js";

function observed({ id, kind, lent_by, report }) {
  if (kind !== "purchase_task" || lent_by) return null;
  const study = select([["", "None"], ...report.studies.map((each) => each.study)]);
  const crowded = report.studies.length > 3 && !Object.keys(report.conditions).length;
  return figure(() => [`datasets/${id}/observed`, { study: study.value }], crowded ? [field("Pick out a study", study)] : []);
}

function deletion({ id, name, lent_by }) {
  const work = async () => {
    if (!confirm(`Delete ${name} and all its participants' rows? This cannot be undone.`)) return;
    await remove(`datasets/${id}`);
    location.hash = "#/";
  };
  return session.full && !lent_by && h("p", { class: "actions" }, link("Delete this dataset", work));
}

export async function datasetPage(ids) {
  const datasets = await Promise.all(ids.map((id) => get(`datasets/${id}`)));
  const named = (dataset) => datasets.length > 1 && h("h2", {}, dataset.name);
  return [
    h("h1", {}, datasets.map((each) => each.name).join(" + ")),
    datasets.map((each) => [named(each), observed(each)]),
    session.full && fitForm(datasets),
    datasets.map((each) => [named(each), reportView(each.report), deletion(each)]),
  ];
}
