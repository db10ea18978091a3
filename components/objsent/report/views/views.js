// The views of the report and of the served page. They draw the JSON of report/data.py.
// Strings only ever become text nodes or attribute values, never markup.
"use strict";
window.objsent = (() => {
  const SIGNS = ["positive", "negative"];
  const KINDS = { aspect: "Aspects", name: "Names", concept: "Concepts", target: "Named targets" };
  const TABLE_PAGE = 25;
  const MATRIX_COLUMNS = 8;

  // Elements. A `style` is an object, which is set through the CSSOM as a strict policy requires.

  const present = (value) => value !== false && value != null;

  function el(tag, attributes = {}, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else if (name === "style") Object.assign(node.style, value);
      else if (present(value)) node.setAttribute(name, value);
    }
    for (const child of children.flat(Infinity).filter(present)) node.append(child);
    return node;
  }

  const div = (name, ...children) => el("div", { class: name }, children);
  const span = (name, ...children) => el("span", { class: name }, children);
  const note = (...children) => el("p", { class: "muted" }, children);
  const quoted = (text) => el("bdi", {}, text); // its direction cannot disturb what is around it
  const button = (name, onclick, ...children) =>
    el("button", { type: "button", class: name, onclick }, children);
  const card = (title, ...children) => div("card", title && el("h3", {}, title), children);
  const section = (title, lead, ...children) =>
    el("section", {}, div("heading", el("h2", {}, title), note(lead)), children);
  const scroller = (label, table) =>
    el("div", { class: "scroller", role: "region", "aria-label": label, tabindex: 0 }, table);
  const table = (name, headers, rows) =>
    el("table", { class: name },
      el("thead", {}, el("tr", {}, headers.map((header) => el("th", { scope: "col" }, header)))),
      el("tbody", {}, rows));

  // Numbers and words

  const numbers = new Intl.NumberFormat("en");
  const count = (number) => numbers.format(number);
  const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
  const percent = (share) => `${100 * share}%`;
  const opinions = (item) => item.positive + item.negative;
  const signOf = (item) => SIGNS.find((sign) => item.level.includes(sign)) ?? "neutral";
  const isUncertain = (item) => item.level.endsWith("?");
  const intervalText = (item) => item.interval.map(signed).join(" to ");
  const joined = (items, last = ", ") =>
    items.map((item, index) => [index ? (index < items.length - 1 ? ", " : last) : "", item]);
  const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}\s@#._-]/gu, "");

  function signed(score) {
    const size = Math.abs(score).toFixed(2);
    return (size === "0.00" ? "" : score > 0 ? "+" : "−") + size;
  }

  // `period` is the start of an ISO time: 2026, 2026-03, 2026-03-02 or 2026-03-02T08.
  function periodText(period, withYear = true) {
    const [year, month, day, hour] = period.split(/[-T]/);
    const name = month && "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ")[month - 1];
    const parts = [Number(day), name, (withYear || !day) && year, hour && `${hour}:00`];
    return parts.filter(Boolean).join(" ");
  }

  function reasonsText(item, most = 3) {
    const lead = SIGNS.includes(signOf(item)) ? [signOf(item)] : SIGNS;
    const all = SIGNS.flatMap((sign) => item.reasons[sign].map(([words, n]) => ({ words, n, sign })));
    all.sort((a, b) => lead.includes(b.sign) - lead.includes(a.sign) || b.n - a.n);
    return reasonList(all.slice(0, most));
  }

  function bothSides(item) {
    const side = (sign) => item.reasons[sign].slice(0, 2).map(([words, n]) => ({ words, n, sign }));
    return reasonList(SIGNS.flatMap(side));
  }

  const reasonList = (reasons) =>
    reasons.map(({ words, n, sign }) =>
      [span(`reason ${sign}`, quoted(words), n > 1 && ` ×${count(n)}`), " "]);

  // Charts

  const postElement = (view) =>
    el("p", { class: "objsent-post", dir: "auto" }, view.parts.map(({ text, role, polarity }) =>
      role ? el("mark", { class: `${role} ${polarity}`, title: polarity }, text) : text));

  // `most` holds a chart's longest bar of each sign.
  function countBars(item, most) {
    const length = (sign) => `calc((100% - var(--figure)) * ${item[sign] / most[sign]})`;
    const side = (sign) => span(`side ${sign}`,
      item[sign] > 0 && el("i", { style: { width: length(sign) } }), count(item[sign]));
    const label = `${count(item.positive)} positive, ${count(item.negative)} negative`;
    return el("span", { class: "bars", role: "img", "aria-label": label }, side("negative"), side("positive"));
  }

  function intervalPlot(item) {
    if (!opinions(item)) return span("plot muted", "no opinion");
    const place = (score) => (score + 1) / 2;
    const [low, high] = item.interval.map(place);
    const label = `score ${signed(item.score)}, 95% interval ${intervalText(item)}`;
    return el("span", { class: `plot ${signOf(item)}`, role: "img", "aria-label": label, title: label },
      span("track",
        el("i", { class: "range", style: { left: percent(low), width: percent(high - low) } }),
        el("i", { class: isUncertain(item) ? "dot hollow" : "dot", style: { left: percent(place(item.score)) } })),
      el("b", {}, signed(item.score)));
  }

  function chart(items, label, caption) {
    const [positive, negative] = SIGNS.map((sign) => Math.max(1, ...items.map((item) => item[sign])));
    const head = el("div", { class: "line axis", "aria-hidden": true }, span("label"),
      span("bars", span("side negative", "negative"), span("side positive", "positive")),
      span("plot", span("ticks", ["−1", "0", "+1"].map((tick) => span("", tick))), el("b", {}, "score")));
    const node = div("chart", head, el("ol", {}, items.map((item) =>
      el("li", { class: "line" }, span("label", label(item)), countBars(item, { positive, negative }),
        intervalPlot(item), caption && span("caption", caption(item))))));
    node.style.setProperty("--figure", `${0.5 * Math.max(count(Math.max(positive, negative)).length, 3) + 0.4}rem`);
    node.style.setProperty("--left", negative / (positive + negative));
    return node;
  }

  function trendChart({ step, labels }, series) {
    const [up, down] = SIGNS.map((sign) => Math.max(...series[sign]));
    const total = Math.max(up + down, 1);
    const name = (index) => (step === "week" ? "Week of " : "") + periodText(labels[index]);
    const every = Math.ceil(labels.length / 8);
    const columns = labels.map((label, index) => {
      const [positive, negative] = SIGNS.map((sign) => series[sign][index]);
      const bar = (sign, size, edge) =>
        size > 0 && el("i", { class: sign, style: { height: percent(size / total), ...edge } });
      const title = `${name(index)}: ${count(positive)} positive, ${count(negative)} negative`;
      const tick = index % every === 0 && (index % (2 * every) ? "tick minor" : "tick");
      return el("span", { title },
        bar("positive", positive, { bottom: percent(down / total) }),
        bar("negative", negative, { top: percent(up / total) }),
        tick && span(tick, periodText(label, false)));
    });
    const rows = labels.map((_, index) => el("tr", {}, el("th", { scope: "row" }, name(index)),
      SIGNS.map((sign) => el("td", {}, count(series[sign][index])))));
    const peak = (sign, arrow, n) => span(sign, `${arrow} ${sign}`, el("small", {}, `peak ${count(n)}`));
    const label = `Opinions by ${step}, positive upwards and negative downwards`;
    return div("trend",
      el("div", { class: "figure", role: "img", "aria-label": label },
        div("scale", peak("positive", "▲", up), peak("negative", "▼", down)),
        div("columns", columns, el("hr", { style: { top: percent(up / total) } }))),
      el("details", {}, el("summary", {}, "Show the numbers"),
        table("numbers", [`By ${step}, in UTC`, "Positive", "Negative"], rows)));
  }

  function countList(pairs, sign, label = quoted) {
    const most = Math.max(...pairs.map(([, n]) => n));
    return el("ol", { class: `counts ${sign}` }, pairs.map(([name, n]) =>
      el("li", {}, span("", label(name)), span("", el("i", { style: { width: percent(n / most) } })), count(n))));
  }

  const tile = (figure, label, ...more) => div("tile", el("b", {}, figure), span("", label), more);

  // The parts of a report. `page` holds the data, objects by key, and `link(object)`.

  function header({ data, charted, link }) {
    const { totals, overall, timeline } = data;
    const days = new Set(timeline?.span.map((period) => periodText(period.slice(0, 10))));
    const about = [data.title && quoted(data.title), [...days].join(" to ")].filter(Boolean);
    const finding = (verb, sign) => {
      const kind = charted(`${verb}_aspect`).length ? "aspect" : "name";
      const named = charted(`${verb}_${kind}`).slice(0, 3);
      return named.length > 0 && span(sign,
        `The most ${verb} ${kind}${named.length > 1 ? "s are" : " is"} `, joined(named.map(link), " and "), ". ");
    };
    const share = overall.positive / Math.max(opinions(overall), 1);
    const aside = [[totals.repeats, totals.repeats > 1 ? "repeats" : "repeat"], [totals.other_language, "in another language"], [totals.blank, "blank"]]
      .filter(([n]) => n).map(([n, why]) => `${count(n)} ${why}`);
    const authors = `${totals.authors_are_estimated ? "about " : ""}${counted(totals.authors, "author")}`;
    return el("header", { class: "summary" },
      about.length > 0 && el("p", { class: "source" }, about.map((part, index) => [index ? " · " : "", part])),
      el("h1", {}, "What people like and dislike"),
      el("p", { class: "findings" }, opinions(overall)
        ? [finding("liked", "positive"), finding("disliked", "negative")]
        : "No post has an opinion on any object."),
      div("tiles",
        tile(count(totals.posts), totals.authors ? `posts by ${authors}` : "posts"),
        tile(count(opinions(overall)), `opinions on ${counted(totals.objects, "object")}`),
        opinions(overall) > 0 && [
          tile(`${Math.round(100 * share)}%`, "of opinions are positive",
            div("split", el("i", { style: { width: percent(share) } }))),
          tile(signed(overall.score), `baseline score: ${overall.level}`)]),
      note(aside.length > 0 && `Set aside: ${aside.join(", ")}. `,
        `Posts without an opinion: ${count(totals.without_opinions)}. `,
        span("on-screen", "Select any object for its reasons and example posts.")));
  }

  function rankings({ data, charted, link }) {
    const listed = (kind, total, lead) => {
      const items = charted(kind);
      return items.length > 0 && section(KINDS[kind],
        [lead, total > items.length && ` The ${items.length} most discussed of ${count(total)}.`],
        card(null, chart(items, link, reasonsText)));
    };
    const pair = (title, lead, caption, ...charts) => {
      const cards = charts.filter(([, name]) => charted(name).length)
        .map(([heading, name]) => card(heading, chart(charted(name), link, caption)));
      return cards.length > 0 && section(title, lead, div("pair", cards));
    };
    const ends = (title, kind, lead) => pair(title, lead, reasonsText,
      ["Most liked", `liked_${kind}`], ["Most disliked", `disliked_${kind}`]);
    return [
      listed("target", data.totals.targets, "Every mention of these was judged."),
      listed("concept", data.totals.concepts, "Each adds up its members, and counts a post once."),
      ends("Aspects", "aspect", "Bars count posts, to each chart’s own scale. A dot is the score, and its line the 95% interval."),
      ends("Names and handles", "name", "Brands, products, people and places."),
      pair("Most divisive", "At least a third of the opinions are on each side.", bothSides,
        ["Aspects", "divisive_aspect"], ["Names and handles", "divisive_name"]),
    ];
  }

  function overTime({ data: { timeline, overall } }) {
    return timeline?.labels.length > 1 && opinions(overall) > 0 && section("Over time",
      [`All opinions, by ${timeline.step} in UTC.`,
        timeline.undated > 0 && ` It leaves out ${counted(timeline.undated, "post")} without a date.`],
      card(null, trendChart(timeline, timeline.series)));
  }

  function comparison({ data, charted, link }) {
    const { groups, totals } = data;
    if (!groups.length) return null;
    const caption = (group) => [span("reason", counted(group.posts, "post")), " ",
      [["positive", group.liked], ["negative", group.disliked]].map(([sign, names]) =>
        reasonList(names.map((words) => ({ words, sign }))))];
    const columns = groups.slice(0, MATRIX_COLUMNS).map((group) => group.name);
    const cell = (share) => !share ? el("td", { class: "muted" }, "none")
      : el("td", { class: isUncertain(share) ? "" : share.level },
        el("b", {}, signed(share.score), isUncertain(share) && "?"), " ", el("small", {}, `of ${count(opinions(share))}`));
    const rows = charted("compared").map((object) => el("tr", {}, el("th", { scope: "row" }, link(object)),
      columns.map((name) => cell(object.detail.groups.find((share) => share.name === name)))));
    return section(["By ", quoted(data.by || "group")],
      ["All opinions in each group, and the aspects that stand out in it.",
        totals.groups > groups.length && ` The ${groups.length} largest of ${count(totals.groups)} groups.`],
      card(null, chart(groups.map((group) => ({ ...group, ...group.total })), (group) => quoted(group.name), caption)),
      rows.length > 0 && card("The most discussed, side by side",
        note("Each score, and how many opinions it rests on.",
          totals.groups > columns.length && ` The ${columns.length} largest groups.`),
        scroller("Scores by group", table("matrix", ["Object", ...columns.map(quoted)], rows))));
  }

  function objectTable({ data, link }) {
    const { objects, totals } = data;
    const columns = [
      ["Object", (o) => o.key, (o) => [link(o), o.kind !== "aspect" && span("kind", o.kind)]],
      ["Opinions", opinions, (o) => count(opinions(o))],
      ["Positive", (o) => o.positive, (o) => count(o.positive)],
      ["Negative", (o) => o.negative, (o) => count(o.negative)],
      ["Score", (o) => o.score, intervalPlot],
      ["Level", null, (o) => span(`level ${signOf(o)}`, o.level)],
      ["Reasons", null, (o) => reasonsText(o)],
    ];
    let order = { column: 1, descending: true };
    let shown = TABLE_PAGE;
    let terms; // what each object is found by
    const search = el("input", { type: "search", placeholder: "Search objects", "aria-label": "Search objects", oninput: reset });
    const kind = el("select", { "aria-label": "Kind of object", onchange: reset }, el("option", { value: "" }, "All kinds"),
      Object.entries(KINDS).filter(([name]) => objects.some((o) => o.kind === name))
        .map(([value, title]) => el("option", { value }, title)));
    const status = el("p", { class: "muted", role: "status" });
    const more = button("more", showMore, "Show more");
    const grid = table("objects", columns.map(([title, value], column) =>
      value ? button("sort", () => sortBy(column), title) : title), []);

    function sortBy(column) {
      order = { column, descending: column === order.column ? !order.descending : column > 0 };
      reset();
    }

    function reset() {
      shown = TABLE_PAGE;
      draw();
    }

    function showMore() {
      const first = shown;
      shown += 4 * TABLE_PAGE;
      draw();
      grid.tBodies[0].rows[first].querySelector("button").focus();
    }

    function searchTerms() {
      const own = new Map(objects.map((o) => [o.key, [o.key, ...(o.aliases ?? [])]]));
      return objects.map((o) => [o.key, ...(o.concepts ?? [])].flatMap((key) => own.get(key) ?? key).map(fold).join(" "));
    }

    function draw() {
      const query = fold(search.value);
      if (query) terms ??= searchTerms();
      const value = columns[order.column][1];
      const found = objects
        .filter((o, index) => (!kind.value || o.kind === kind.value) && (!query || terms[index].includes(query)))
        .sort((a, b) => ((value(a) > value(b)) - (value(a) < value(b))) * (order.descending ? -1 : 1));
      grid.tBodies[0].replaceWith(el("tbody", {}, found.slice(0, shown).map((object) =>
        el("tr", {}, columns.map(([, , cell], column) => el(column ? "td" : "th", { scope: !column && "row" }, cell(object)))))));
      grid.querySelectorAll("thead th").forEach((header, column) => {
        header.ariaSort = column !== order.column ? null : order.descending ? "descending" : "ascending";
      });
      status.textContent = found.length
        ? `Showing ${count(Math.min(shown, found.length))} of ${counted(found.length, "object")}.`
        : "No object on this page matches.";
      more.hidden = found.length <= shown;
    }

    draw();
    const detailed = objects.filter((object) => object.detail).length;
    const leftOut = totals.objects - objects.length;
    return objects.length > 0 && section("All objects",
      [leftOut > 0 ? `To open quickly, this page leaves out the ${count(leftOut)} least discussed of ${counted(totals.objects, "object")}. `
        : totals.concepts > 0 && span("on-screen", "A search for a concept finds its members. "),
      detailed < objects.length && `It has example posts and other details for ${count(detailed)} of the most discussed.`],
      card(null, div("controls", search, kind), scroller("Objects", grid), div("table-foot", status, more)));
  }

  const method = ({ data }) => el("footer", {}, el("h2", {}, "How to read this"),
    note("An object counts once per post and sign. Its ", el("b", {}, "score"),
      " is (positive − negative) / (positive + negative), from −1 to +1: read it against the baseline, the score of all opinions. ",
      "Charts rank by positive minus negative posts, or by the smaller side for the divisive, and show objects with ",
      `${counted(data.floor, "opinion")} or more. A hollow dot or a `, el("b", {}, "?"),
      " means that the 95% interval spans zero, so the sign may be chance."),
    note("A model found these opinions, and it misreads some posts. The intervals cover sampling only, ",
      "so look at the example posts before acting on a figure. Made with objsent."));

  function objectView({ data, byKey, byName, link }, object) {
    const detail = object.detail;
    const reasons = (detail ?? object).reasons;
    const part = (title, ...children) => div("part", el("h3", {}, title), children);
    const sides = (noun, lists, draw) => div("pair", SIGNS.filter((sign) => lists[sign].length)
      .map((sign) => part(span(`reason ${sign}`, noun[sign]), draw(lists[sign], sign))));
    const linked = (known, name) => (known ? link(known) : quoted(name));
    const concepts = (object.concepts ?? []).map((key) => byKey.get(key)).filter(Boolean);
    const facts = detail && [
      detail.authors > 0 && `From ${detail.authors_are_estimated ? "about " : ""}${counted(detail.authors, "author")}. `,
      detail.reach > opinions(object) && `${counted(detail.reach, "opinion")} with repeats. `,
      detail.neutral > 0 && `${count(detail.neutral)} of ${counted(detail.mentions, "post")} mention it without an opinion. `,
      detail.spellings.length > 0 && ["Also written as ", joined(detail.spellings.map(quoted)), ". "],
    ];
    return [
      note(concepts.length > 0 && ["Part of ", joined(concepts.map(link), " and "), ". "], facts),
      div("tiles", tile(count(object.positive), "positive"), tile(count(object.negative), "negative"),
        opinions(object) > 0 && [
          tile(signed(object.score), `${object.level} (baseline\u00a0${signed(data.overall.score)})`),
          tile(span("narrow", intervalText(object)), "95% interval")]),
      sides({ positive: "Why it is liked", negative: "Why it is disliked" }, reasons, countList),
      !detail ? note("To open quickly, this page has example posts only for more discussed objects.") : [
        detail.members.length > 0 && opinions(object) > 0 && part(
          detail.member_count > detail.members.length ? `The most discussed of ${count(detail.member_count)} members` : "Members",
          chart([...detail.members, detail.own].filter(opinions),
            (member) => (member.key ? linked(byKey.get(member.key), member.name) : ["“", quoted(object.name), "” itself"]),
            (member) => member.key && reasonsText(member))),
        sides({ positive: "Positive posts", negative: "Negative posts" }, detail.examples, (views) => views.map(postElement)),
        data.timeline?.labels.length > 1 && opinions(object) > 0
          && part(`Over time, by ${data.timeline.step}`, trendChart(data.timeline, detail.trend)),
        detail.groups.length > 0 && part(
          ["By ", quoted(data.by || "group"), data.totals.groups > data.groups.length && `, in the ${data.groups.length} largest`],
          chart(detail.groups, (group) => quoted(group.name))),
        detail.names.length > 0 && div("pair", part(
          detail.names_are_estimated ? "Names in the same posts (estimated)" : "Names in the same posts",
          countList(detail.names, "neutral", (name) => linked(byName.get(name), name)))),
      ],
    ];
  }

  function showReport(container, data, { onSearch } = {}) {
    const dialog = el("dialog", {
      class: "object",
      onmousedown: (event) => event.target === dialog && dialog.close(), // the backdrop
    });
    const byKey = new Map(data.objects.map((object) => [object.key, object]));
    const page = {
      data,
      byKey,
      byName: new Map(data.objects.map((object) => [object.name, object])),
      charted: (name) => data.charts[name].map((key) => byKey.get(key)),
      link: (object) => button("link", () => open(object), quoted(object.name)),
    };

    function open(object) {
      const title = el("h2", { tabindex: -1 }, quoted(object.name), " ", span("kind", object.kind));
      const search = () => {
        dialog.close();
        onSearch(object.name);
      };
      dialog.ariaLabel = object.name;
      dialog.replaceChildren(
        div("bar", title, onSearch && button("", search, "All posts"), button("", () => dialog.close(), "Close")),
        div("content", objectView(page, object)));
      if (!dialog.open) dialog.showModal();
      dialog.scrollTop = 0;
      title.focus();
    }

    const parts = [header, rankings, overTime, comparison, objectTable, method];
    container.replaceChildren(div("report", parts.map((part) => part(page)), dialog));
  }

  return { el, postElement, showReport };
})();
