// The first page: take a file, and list the lab's datasets and fits.

import { get, session } from "./api.js";
import { button, field, fill, h, select, table } from "./dom.js";
import { count, date } from "./format.js";
import { intake } from "./intake.js";

const kindInWords = (kind) => kind[0].toUpperCase() + kind.slice(1).replaceAll("_", "-");
const PAGE = 50;

function uploader() {
  const reading = h("div");
  const kind = select([["purchase_task", "Purchase-task answers"], ["table", "A table for the combined model"]]);
  const input = h("input", { type: "file" });
  const read = () => input.files[0] && fill(reading, intake(input.files[0], kind.value));
  const zone = h("div", {
    class: "drop controls",
    onchange: read,
    ondragover: () => zone.classList.add("over"),
    ondragleave: () => zone.classList.remove("over"),
    ondrop: (event) => {
      zone.classList.remove("over");
      input.files = event.dataTransfer.files;
      read();
    },
  }, field("Drop a file here, or choose one", input, "CSV, Excel, SPSS, Stata and more; long or wide."), field("It holds", kind));
  return [zone, reading];
}

/** A table of a list's first page, which a button extends. */
function listing(path, page, heading, row, ...actions) {
  const holder = h("div");
  const show = (items, next) => {
    const more = async () => {
      const older = await get(path, { limit: PAGE, after: next });
      show([...items, ...older.items], older.next);
    };
    const bar = h("p", { class: "actions" }, actions, next != null && button("Show older ones", more));
    return fill(holder, items.length > 0 && table({ ...heading, rows: items.map(row) }, bar));
  };
  return show(page.items, page.next);
}

export async function homePage() {
  const [datasets, fits] = await Promise.all(["datasets", "fits"].map((path) => get(path, { limit: PAGE })));
  const names = new Map(datasets.items.map((each) => [each.id, each.name]));
  const ticked = new Set();
  const pool = () => {
    if (ticked.size < 2) throw new Error("Tick two or more datasets.");
    location.hash = `#/datasets/${[...ticked].join(",")}`;
  };
  const datasetRow = ({ id, name, report, lent_by, created_at }) => [
    h("span", { class: "actions" },
      session.full && h("input", {
        type: "checkbox", "aria-label": `Pool ${name}`, checked: ticked.has(id),
        onchange: () => ticked.delete(id) || ticked.add(id),
      }),
      h("a", { href: `#/datasets/${id}` }, name, lent_by ? ` (lent by ${lent_by})` : null)),
    report.studies ? count(report.studies.length) : "",
    count(report.participants ?? report.studies.reduce((sum, each) => sum + each.participants, 0)),
    date(created_at),
  ];
  const fitRow = (job) => [
    h("a", { href: `#/fits/${job.id}` }, kindInWords(job.kind)),
    job.datasets.map((id) => names.get(id)).filter(Boolean).join(", "),
    job.status,
    date(job.created_at),
  ];
  return [
    h("h1", {}, "Data and fits"),
    session.full ? uploader() : h("p", { class: "box" }, "This key reads results. It cannot add data or see participants."),
    listing("fits", fits, { title: "Fits", columns: ["Fit", "Data", "Status", "Started"] }, fitRow),
    listing("datasets", datasets,
      { title: "Datasets", columns: ["Name", "Studies", "People", "Added"], numeric: [false, true, true] },
      datasetRow, session.full && datasets.items.length > 1 && button("Pool the ticked datasets", pool)),
  ];
}
