// Keeps an admin page true while the browser's agent works. A page load would lose the result of
// a call, so what has changed on the server is patched in, and the admin's own widgets stay.
// It is no module, since it must see the page before the deferred scripts change it.
"use strict";
(() => {
  const content = document.getElementById("content");
  const notice = document.getElementById("agent-notice");
  const served = content.cloneNode(true); // as the server last sent it, before any script's changes
  const shown = new WeakMap(); // a node of `served` → the same node on the page
  const begun = new WeakSet(); // forms that the person has changed
  let redraw;
  let refreshing = Promise.resolve();

  function pair(node, twin) {
    shown.set(node, twin);
    if (isAlike(node, twin)) node.childNodes.forEach((child, n) => pair(child, twin.childNodes[n]));
  }

  const kindOf = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? ""}`;

  function isAlike(one, other) {
    return (
      one.childNodes.length === other.childNodes.length &&
      [...one.childNodes].every((child, n) => kindOf(child) === kindOf(other.childNodes[n]))
    );
  }

  /** Bring a node and its twin up to `fresh`. Returns whether a begun form was left as it was. */
  function patch(node, fresh) {
    const twin = shown.get(node);
    if (!twin?.isConnected || node.isEqualNode(fresh)) return false;
    if (begun.has(twin)) return node.textContent !== fresh.textContent;
    if (node.nodeType !== Node.ELEMENT_NODE) {
      node.data = twin.data = fresh.data;
      return false;
    }
    if (!isAlike(node, fresh)) {
      if ([...twin.querySelectorAll("form")].some((form) => begun.has(form))) return true;
      redraw(twin, fresh.cloneNode(true));
      copyAttributes(fresh, node);
      node.replaceChildren(...fresh.childNodes);
      pair(node, twin);
      return false;
    }
    copyAttributes(fresh, node, twin);
    return [...node.childNodes].map((child, n) => patch(child, fresh.childNodes[n])).includes(true);
  }

  /** Copy to `node`, and to its twin, the attributes in which `fresh` differs from `node`. */
  function copyAttributes(fresh, node, ...twins) {
    for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (value === node.getAttribute(name)) continue;
      for (const element of [node, ...twins]) {
        if (value === null) element.removeAttribute(name);
        else element.setAttribute(name, value);
      }
    }
  }

  async function refresh() {
    // A page that answered a form cannot be asked for again.
    const response =
      "fetchable" in notice.dataset && (await fetch(location.href).catch(() => null));
    if (!response?.ok || response.redirected) return tell(notice.dataset.stale);
    ({ redraw } = await import(notice.dataset.redraw));
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const rows = () => [...content.querySelectorAll("tr input.action-select")];
    const before = rows();
    if (patch(served, page.getElementById("content"))) tell(notice.dataset.stale);
    if (rows().some((row) => !before.includes(row))) window.Actions?.(rows());
  }

  function tell(text) {
    notice.querySelector("p").textContent = text;
    notice.querySelector("div").hidden = false;
  }

  pair(served, content);
  // A form that came back with errors holds her work, although she has not typed on this page.
  if (content.querySelector(".errornote, .errorlist")) notice.dataset.webmcpUnsaved = "";
  content.addEventListener("input", ({ target }) => {
    if (target.form) begun.add(target.form);
    notice.dataset.webmcpUnsaved = "";
  });
  notice.querySelector("button").addEventListener("click", () => {
    notice.querySelector("div").hidden = true;
  });
  document.addEventListener("webmcp:announce", ({ detail }) => detail.text && tell(detail.text));
  document.addEventListener("webmcp:refresh", ({ detail }) => {
    if (detail.part === "admin") detail.waitUntil((refreshing = refreshing.then(refresh, refresh)));
  });
})();
