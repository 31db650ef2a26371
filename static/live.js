// htmx fetches an open page again now and then. This decides what of the old page stays: all that
// someone typed, opened or focused, and every form that says what they had been shown. Such a form
// is never brought up to date, so that the server refuses it as stale if the facts have moved on.
"use strict";

(() => {
  const SEEN = ["basis", "digest", "version", "clauses", "base", "candidate"];
  const TELLING = ["decision", "check", "verdict", "_method"];
  const STALE = "This has changed since you opened the page. Reload it before you decide.";
  const STRANDED = "This page has changed. Copy what you typed, then reload it.";

  let paused = false;
  let lastServed = null;
  let restore = () => {};

  const hidden = (form, names) =>
    JSON.stringify([...form.querySelectorAll("input[type=hidden]")].filter((i) => names.includes(i.name)).map((i) => [i.name, i.value]));

  // index names each element by what it is, and by its place among those that are alike.
  function index(root, selector, describe) {
    const named = new Map();
    const counts = new Map();
    for (const element of root.querySelectorAll(selector)) {
      const description = describe(element);
      counts.set(description, (counts.get(description) ?? 0) + 1);
      named.set(`${description} ${counts.get(description)}`, element);
    }
    return named;
  }

  const forms = (root) => index(root, "form", (f) => f.getAttribute("action") + hidden(f, TELLING));
  const folds = (root) => index(root, "details", (d) => d.querySelector("summary").textContent.replace(/\d+/g, ""));
  const stops = (root) => index(root, "a, summary, button, [tabindex]", (e) => e.tagName + (e.getAttribute("href") ?? e.textContent));

  const edited = (form) =>
    [...form.querySelectorAll("input:not([type=hidden]), textarea, option")].some((field) => {
      if (field.tagName === "OPTION") return field.selected && !field.defaultSelected && field.index > 0;
      return field.type === "radio" || field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
    });

  function warn(form, words) {
    const note = form.querySelector(".outdated") ?? Object.assign(document.createElement("p"), { className: "outdated", role: "status" });
    note.textContent = words;
    form.prepend(note);
  }

  // keep notes how the page is, and returns what puts that back on its successor.
  function keep(page) {
    const active = document.activeElement;
    const stop = [...stops(page)].find(([, element]) => element === active)?.[0];
    const [oldForms, oldFolds, { scrollX, scrollY }] = [forms(page), folds(page), window];
    return (next) => {
      for (const [name, fold] of folds(next)) fold.open = oldFolds.get(name)?.open ?? fold.open;
      for (const [name, form] of forms(next)) {
        const old = oldForms.get(name);
        const stale = old && hidden(old, SEEN) !== hidden(form, SEEN);
        if (stale) warn(old, STALE);
        if (stale || (old && (edited(old) || old.contains(active)))) form.replaceWith(old);
      }
      (active.isConnected ? active : stops(next).get(stop))?.focus({ preventScroll: true });
      window.scrollTo(scrollX, scrollY);
    };
  }

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (paused || document.hidden) event.preventDefault();
  });

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const page = detail.target;
    const next = detail.xhr.status === 200 && new DOMParser().parseFromString(detail.serverResponse, "text/html").getElementById(page.id);
    const served = next && next.innerHTML.replace(/name="_key" value="\w+"/g, "");
    const nextForms = next ? forms(next) : new Map();
    const stranded = next ? [...forms(page)].filter(([name, form]) => edited(form) && !nextForms.has(name)) : [];
    for (const [, form] of stranded) warn(form, STRANDED);
    detail.shouldSwap = Boolean(next) && served !== lastServed && stranded.length === 0 && getSelection().toString() === "";
    if (detail.shouldSwap) [lastServed, restore] = [served, keep(page)];
  });

  document.addEventListener("htmx:afterSwap", () => restore(document.getElementById("live")));

  const pause = document.getElementById("pause");
  pause.hidden = false;
  pause.addEventListener("click", () => {
    paused = !paused;
    pause.textContent = paused ? "Resume live updates" : "Pause live updates";
  });
})();
