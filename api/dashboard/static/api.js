// The public API. The key lasts as long as this browser tab.

import { h } from "./dom.js";

const STORED = "demandpool";
export const session = JSON.parse(sessionStorage.getItem(STORED) ?? "{}");

async function send(path, query = {}, { headers, key = session.key, ...more } = {}) {
  const url = new URL(`v1/${path}`, document.baseURI);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) if (value != null && value !== "") url.searchParams.append(name, value);
  }
  const response = await fetch(url, { ...more, headers: { Authorization: `Bearer ${key}`, ...headers } }).catch(() => {
    throw new Error("The service did not answer. Check that it is running, then try again.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  if (response.status === 401 && session.key) signOut();
  throw Object.assign(new Error(detail ?? `The service answered ${response.status}.`), { status: response.status });
}

export const get = async (path, query) => (await send(path, query)).json();
export const remove = (path) => send(path, {}, { method: "DELETE" });

export async function post(path, body = {}, query = {}) {
  const asJson = { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  return (await send(path, query, { method: "POST", ...(body instanceof FormData ? { body } : asJson) })).json();
}

export async function download(path, query) {
  const response = await send(path, query);
  const name = response.headers.get("Content-Disposition").match(/filename="(.+)"/)[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function signIn(key) {
  if (!/^[ -~]+$/.test(key)) throw new Error("Enter your key, exactly as it was given.");
  let full = true;
  try {
    await send("keys", { limit: 1 }, { key });
  } catch (error) {
    if (error.status !== 403) throw error;
    full = false;
  }
  sessionStorage.setItem(STORED, JSON.stringify(Object.assign(session, { key, full })));
}

export function signOut() {
  sessionStorage.removeItem(STORED);
  location.reload();
}
