// Shows the page that the address names: #/, #/datasets/ID,ID or #/fits/ID/TAB.

import { session, signIn, signOut } from "./api.js";
import { datasetPage } from "./dataset.js";
import { button, field, form, h, loader } from "./dom.js";
import { loadVega } from "./figure.js";
import { fitPage } from "./fit.js";
import { homePage } from "./home.js";

const main = document.querySelector("main");
const signOutButton = document.querySelector("#sign-out");

function signInPage() {
  const key = h("input", { type: "password", autocomplete: "off" });
  const enter = () => signIn(key.value.trim()).then(show);
  return h("section", { class: "card narrow" },
    h("h1", {}, "Pooled demand curves from purchase tasks"),
    form(
      field("API key", key, "The service printed one when it first started. It is kept until you close this tab."),
      h("p", { class: "actions" }, button("Sign in", enter, { type: "submit", class: "primary" }))));
}

const load = loader(main, async () => {
  const [, page, id, tab] = location.hash.match(/^#\/(datasets|fits)\/([\da-f,-]+)\/?(\w*)$/) ?? [];
  if (!session.key) return signInPage();
  if (page === "datasets") return datasetPage(id.split(","));
  return page === "fits" ? fitPage(id, tab, show) : homePage();
});

async function show() {
  signOutButton.hidden = !session.key;
  const fromTab = document.activeElement.closest("nav");
  await load();
  const heading = main.querySelector("h1");
  heading?.setAttribute("tabindex", -1);
  document.title = `${heading?.textContent ?? "Error"} · demandpool`;
  // The focused element has been replaced, and a keyboard needs a place to go on from.
  const focus = main.querySelector(session.key ? (fromTab ? "[aria-current]" : "h1") : "input");
  focus?.focus({ preventScroll: true });
  if (!fromTab) scrollTo(0, 0);
}

signOutButton.addEventListener("click", signOut);
addEventListener("hashchange", show);
// A file dropped beside the drop zone would replace this page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
loadVega().catch(() => {}); // early, since it is large; a figure that needs it reports any failure
show();
