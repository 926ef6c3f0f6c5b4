// Draws a figure that the API defines, with its caption and its files.

import { download, get } from "./api.js";
import { h, link, loader } from "./dom.js";

const LEAST_WIDTH = 300, MOST_WIDTH = 900;
// `ast` interprets expressions, where Vega would otherwise compile them with eval; its own styles are inline.
const EMBEDDING = { renderer: "svg", actions: false, ast: true, defaultStyle: false, tooltip: { disableDefaultStyle: true } };
let vega;

export function loadVega() {
  vega ??= new Promise((resolve, reject) => {
    const onerror = () => {
      vega = null;
      reject(new Error("The drawing scripts did not load. Reload the page."));
    };
    document.head.append(h("script", { src: "static/vega.js", onload: resolve, onerror }));
  });
  return vega;
}

/** `asked` gives the path and the query. The figure is drawn again when a control changes, or its width does. */
export function figure(asked, controls = []) {
  const holder = h("figure");
  let width = 0, view;
  const draw = loader(holder, async () => {
    const [path, query] = asked();
    const [spec] = await Promise.all([get(path, { ...query, width, notes: false }), loadVega()]);
    const { title, caption, notes } = spec.usermeta;
    const chart = h("div", { class: "chart", role: "img", "aria-label": `${title}. ${caption}` });
    view?.finalize();
    view = await window.vegaEmbed(chart, spec, EMBEDDING);
    const file = (format) =>
      link(format.toUpperCase(), () => download(path, { ...query, format }), { "aria-label": `${title} as ${format}` });
    return [
      h("h2", {}, title),
      chart,
      h("figcaption", { class: "note" }, [caption, ...notes].join(" ")),
      h("p", { class: "actions note" }, "Download:", ["svg", "png", "pdf"].map(file)),
    ];
  });
  const observer = new ResizeObserver(() => {
    if (!holder.isConnected && width) {
      observer.disconnect();
      return view?.finalize();
    }
    const wanted = Math.min(Math.max(holder.clientWidth, LEAST_WIDTH), MOST_WIDTH);
    if (!holder.clientWidth || Math.abs(wanted - width) < 40) return;
    width = wanted;
    draw();
  });
  observer.observe(holder);
  const bar = controls.length > 0 && h("div", { class: "controls", onchange: () => draw() }, controls);
  return h("section", { class: "card" }, bar, holder);
}
