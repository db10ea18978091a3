// The report on a collection, and its posts.
import { api, attempt, badge, byId, el, postCount, postElement, request, showPanel, showReport } from "./common.js";

const TYPING_MS = 200;
const [results, chooser, report, posts, find] = ["results", "collection", "report", "posts", "find"].map(byId);
const dates = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });
const requests = {};
let collections = [];
let about = "";
let before = null;
let isReportCurrent = false;

const chosen = () => collections.find(({ id }) => String(id) === chooser.value);
const safely = (action) => () => attempt(results, action);

// An answer to an earlier question must not replace that to a later one.
function latest(kind) {
  requests[kind]?.abort();
  return (requests[kind] = new AbortController()).signal;
}

// Lists the collections again, and shows the one named, or else the same as before.
export const refreshResults = (name) => attempt(results, async () => {
  const kept = chooser.value;
  collections = await api("GET", "collections");
  const options = collections.map((one) => new Option(`${one.name} (${postCount(one.posts)})`, one.id));
  chooser.replaceChildren(...options, ...(options[1] ? [new Option("All posts", 0)] : []));
  chooser.value = collections.find((one) => one.name === name)?.id ?? kept;
  if (chooser.selectedIndex < 0) chooser.selectedIndex = 0;
  results.hidden = !collections.length;
  byId("empty").hidden = !results.hidden;
  if (collections.length) await showCollection();
});

function showCollection() {
  byId("drop").hidden = !chosen();
  isReportCurrent = false;
  requests.report?.abort();
  return report.hidden ? loadPosts() : loadReport();
}

async function loadReport() {
  if (isReportCurrent) return;
  report.replaceChildren(el("p", { class: "muted" }, "Counting opinions… ", el("progress", { "aria-label": "Counting" })));
  const data = await api("GET", "report", { query: { collection: chooser.value }, signal: latest("report") });
  showReport(report, data, { onSearch });
  isReportCurrent = true;
}

function onSearch(name) {
  find.reset();
  setAbout(name);
  showPanel("posts");
  results.scrollIntoView();
}

function setAbout(name) {
  about = name;
  byId("about").hidden = !name;
  byId("about").replaceChildren("About ", el("bdi", {}, name), " ×");
}

// `older` adds the next page to those shown.
async function loadPosts(older = false) {
  const query = { ...Object.fromEntries(new FormData(find)), about, collection: chooser.value, view: true };
  const page = await api("GET", "posts", { query: { ...query, before: older && before }, signal: latest("posts") });
  if (!older) byId("found").replaceChildren();
  byId("found").append(...page.posts.map(postItem));
  byId("total").textContent = postCount(page.total);
  before = page.before;
  byId("more").hidden = !before;
}

function postItem(post) {
  async function remove() {
    if (!confirm("Delete this post from every collection and report?")) return;
    await request("DELETE", `posts/${post.number}`);
    await refreshResults();
  }
  const source = [post.author, post.date && `${dates.format(new Date(post.date))} UTC`].filter(Boolean);
  return el("li", {},
    el("div", { class: "row" },
      post.polarity ? badge(post.polarity) : el("i", {}, `Not analysed: marked as ${post.lang}`),
      el("span", { class: "muted grow" }, source.map((part, index) => [index > 0 && " · ", el("bdi", {}, part)])),
      el("button", { class: "quiet", onclick: safely(remove) }, "Delete")),
    postElement(post.view));
}

async function download() {
  const response = await request("GET", "report.html", { query: { collection: chooser.value } });
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: "report.html" }).click();
  URL.revokeObjectURL(href);
}

async function dropCollection() {
  const { id, name, posts: size } = chosen();
  if (!confirm(`Delete ${name} and its ${postCount(size)}? Posts that another collection holds stay there.`)) return;
  await request("DELETE", `collections/${id}`);
  await refreshResults();
}

let typing;
find.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(safely(loadPosts), TYPING_MS);
});
find.addEventListener("submit", (event) => event.preventDefault());
chooser.addEventListener("change", safely(showCollection));
report.addEventListener("show", safely(loadReport));
posts.addEventListener("show", safely(loadPosts));
byId("more").addEventListener("click", safely(() => loadPosts(true)));
byId("download").addEventListener("click", safely(download));
byId("drop").addEventListener("click", safely(dropCollection));
byId("about").addEventListener("click", safely(() => {
  setAbout("");
  return loadPosts();
}));
