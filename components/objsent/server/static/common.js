// What the parts of the page share: calling the API, and small pieces of interface.

export const { el, postElement, showReport } = window.objsent;
export const byId = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");
export const postCount = (number) => `${count(number)} post${number === 1 ? "" : "s"}`;
export const badge = (polarity) => el("span", { class: `polarity ${polarity}` }, polarity);

// Resolves to the Response, or throws the server's message with its status.
export async function request(method, path, { query = {}, json, body, signal } = {}) {
  const headers = {};
  if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token}`;
  if (json) [headers["Content-Type"], body] = ["application/json", JSON.stringify(json)];
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  const response = await fetch(`/api/${path}?${given}`, { method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const { detail = response.statusText } = await response.json().catch(() => ({}));
  const message = detail.map?.(({ loc, msg }) => `${loc.slice(1).join(" ")}: ${msg}.`).join(" ") ?? detail;
  throw Object.assign(new Error(message), { status: response.status });
}

export const api = async (...call) => (await request(...call)).json();

// Runs `action`, and shows its failure in the area's place for problems.
export async function attempt(area, action) {
  const problem = area.querySelector(".problem");
  problem.textContent = "";
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") problem.textContent = error.message;
  }
}

export function onSubmit(form, action) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = event.submitter;
    const fields = Object.fromEntries(new FormData(form, button));
    if (button) button.disabled = true;
    await attempt(form, () => action(fields));
    if (button) button.disabled = false;
  });
}

// Shows one panel and hides its siblings. The panel gets a "show" event.
export function showPanel(id) {
  const chosen = document.querySelector(`[aria-controls="${id}"]`);
  for (const tab of chosen.parentElement.children) {
    tab.ariaSelected = tab === chosen;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  byId(id).dispatchEvent(new Event("show"));
}
