// The three ways to add posts, and the progress of their jobs.
import { api, badge, byId, count, el, onSubmit, postCount, postElement } from "./common.js";
import { refreshResults } from "./results.js";

const TYPED = "Typed texts";
const POLL_MS = 500;
const ENDINGS = { done: "Done", failed: "Failed", stopped: "Stopped" };

export function startAdding(info) {
  const [type, upload, network] = ["type", "upload", "network"].map(byId);

  onSubmit(type, async (fields) => {
    const text = fields.text;
    const [record] = await api("POST", "analyze", { json: { texts: [text] }, query: { view: true } });
    byId("typed").replaceChildren(typedResult(record));
    if ("keep" in fields) {
      await api("POST", "posts", { json: { posts: [{ text }], collection: TYPED } });
      await refreshResults(TYPED);
    }
  });
  type.elements.text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) type.requestSubmit();
  });

  onSubmit(upload, async ({ file, ...options }) => {
    if (file.size > info.file_bytes) {
      throw new Error(`The file is over the limit of ${info.file_bytes / 1e6} MB. Use objsent analyze.`);
    }
    const sending = el("div", { class: "card job row" }, el("b", {}, "Sending and checking the file"), el("progress"));
    byId("jobs").prepend(sending);
    try {
      watch(await api("POST", "files", { query: { name: file.name, ...options }, body: file }));
      upload.reset();
    } catch (error) {
      upload.querySelector("details").open ||= error.status === 400;
      throw error;
    } finally {
      sending.remove();
    }
  });

  onSubmit(network, async ({ limit, newer, ...search }) => {
    watch(await api("POST", "searches", { json: { ...search, limit: Number(limit), newer: Boolean(newer) } }));
  });

  api("GET", "jobs").then(showUnfinished);
}

// A collection whose last job was cut short holds only some of its posts.
function showUnfinished(jobs) {
  const latest = new Map(jobs.toReversed().map((job) => [job.collection, job]));
  for (const job of latest.values()) {
    if (job.state !== "done" && !localStorage.getItem(dismissal(job))) watch(job);
  }
}

const dismissal = (job) => `dismissed ${job.id} ${job.collection}`;

function typedResult({ view, polarity, opinions }) {
  const row = (tag, ...cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  const rows = opinions.map((opinion) =>
    row("td", el("b", {}, opinion.object), badge(opinion.polarity),
      opinion.words.map((words) => words.text).join(", "), `${Math.round(100 * opinion.confidence)}%`));
  return el("div", {},
    postElement(view),
    el("div", { class: "muted" }, "The text as a whole is ", badge(polarity), !rows.length && " No opinion on any object was found."),
    rows.length > 0 && el("table", {},
      el("thead", {}, row("th", "Object", "Polarity", "Opinion words", "Confidence")), el("tbody", {}, rows)));
}

async function watch(job) {
  const bar = el("progress", { max: job.total, "aria-label": "Progress" });
  const [status, details] = [el("span", { class: "muted grow" }), el("div", { class: "muted" })];
  const action = el("button", { class: "quiet", onclick: stopOrDismiss }, "Stop");
  const card = el("div", { class: "card job" },
    el("div", { class: "row" }, el("b", {}, el("bdi", {}, job.collection)), status, bar, action), details);
  const say = (lines) => details.replaceChildren(...lines.filter(Boolean).map((line) => el("p", {}, line)));
  const sayError = (error) => say([error.message]);

  function stopOrDismiss() {
    if (job.state === "running") return api("POST", `jobs/${job.id}/stop`).catch(sayError);
    if (job.state !== "done") localStorage.setItem(dismissal(job), "yes");
    card.remove();
  }

  byId("jobs").prepend(card);
  const wasRunning = job.state === "running";
  say(job.notes);
  while (job.state === "running") {
    bar.value = job.read;
    status.textContent = `${count(job.read)} of ${postCount(job.total)}`;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    await api("GET", `jobs/${job.id}`).then((now) => say((job = now).notes), sayError);
  }
  const known = job.read - job.added;
  status.textContent = `${ENDINGS[job.state]}: ${postCount(job.added)} added${known ? `, ${count(known)} skipped as duplicates` : ""}`;
  say([...job.notes, job.message]);
  bar.remove();
  action.textContent = "Dismiss";
  card.classList.add(job.state);
  if (wasRunning) await refreshResults(job.collection);
}
