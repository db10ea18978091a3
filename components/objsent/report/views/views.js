"use strict";
window.objsent = (() => {
  function el(tag, attributes = {}, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else node.setAttribute(name, value);
    }
    node.append(...children.flat());
    return node;
  }
  const postElement = (view) => el("p", { class: "objsent-post" }, view.parts.map((part) =>
    part.role ? el("mark", { class: `${part.role} ${part.polarity}` }, part.text) : part.text));
  const showReport = (container, data) => container.replaceChildren(el("table", {}, data.rows.map((row) =>
    el("tr", {}, row.map((cell) => el("td", {}, cell))))));
  return { el, postElement, showReport };
})();
