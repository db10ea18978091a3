// Starts the page, once the server accepts our token or needs none.
import { startAdding } from "./adding.js";
import { api, attempt, byId, onSubmit, showPanel } from "./common.js";
import { refreshResults } from "./results.js";

for (const tab of document.querySelectorAll("[role=tab]")) {
  tab.addEventListener("click", () => showPanel(tab.getAttribute("aria-controls")));
}

async function start() {
  const info = await api("GET", "info");
  const language = new Intl.DisplayNames("en", { type: "language" }).of(info.lang);
  byId("pipeline").textContent = `${language} · ${info.pipeline}`;
  byId("sign-in").hidden = true;
  byId("add").hidden = false;
  startAdding(info);
  await refreshResults();
}

onSubmit(byId("sign-in"), ({ token }) => {
  sessionStorage.token = token.trim();
  return start().catch((error) => {
    throw error.status === 401 ? new Error("That is not the server's token.") : error;
  });
});

attempt(byId("sign-in"), () =>
  start().catch((error) => {
    byId("sign-in").hidden = false;
    if (error.status !== 401) throw error;
  }));
