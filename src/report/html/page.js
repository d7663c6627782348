// Search, filters and buttons. The page reads without them.
"use strict";
{
  // Opening more than this many results at once would make typing slow.
  const MAX_OPENED = 200;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const byId = (id) => document.getElementById(id);
  const [filters, search, tag, found] = ["filters", "search", "tag", "found"].map(byId);
  const statuses = all("input[type=checkbox]", filters);
  const groups = new Map();
  let trials;

  // A trial is found by the words and tags of all that it stands under.
  const describe = (element, text) => {
    const outer = element.parentElement.closest(".group");
    if (outer && !groups.has(outer)) {
      const own = [...outer.children].filter((it) => it.matches("summary, header, .head, .cells"));
      groups.set(outer, describe(outer, own.map((it) => it.textContent).join(" ")));
    }
    const parent = groups.get(outer);
    const tags = JSON.parse(element.dataset.tags ?? "[]").concat(parent?.tags ?? []);
    return { element, parent, tags, text: text.toLowerCase() };
  };
  const describeTrial = (element) => {
    const more = element.matches("td") ? byId(element.querySelector("a").hash.slice(1)) : null;
    return { ...describe(element, `${element.textContent} ${more?.textContent ?? ""}`), more };
  };
  const holds = (it, word) => it && (it.text.includes(word) || holds(it.parent, word));
  const show = (element, isShown) => {
    if (element.hidden === isShown) element.hidden = !isShown;
  };
  const reveal = (element) => {
    for (let it = element.closest("details"); it; it = it.parentElement.closest("details")) {
      it.open = true;
    }
  };

  const filter = () => {
    trials ??= all(".trial").map(describeTrial);
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const wanted = statuses.filter((box) => box.checked).map((box) => box.value);
    const isFiltered = words.length > 0 || wanted.length > 0 || tag.value !== "";
    const hits = trials.filter((trial) =>
      (wanted.length === 0 || wanted.some((status) => trial.element.classList.contains(status))) &&
      (tag.value === "" || trial.tags.includes(tag.value)) &&
      words.every((word) => holds(trial, word)));
    const shown = new Set();
    for (const hit of hits) {
      for (let it = hit; it && !shown.has(it); it = it.parent) shown.add(it);
    }
    for (const group of groups.values()) show(group.element, shown.has(group));
    for (const trial of trials) {
      // A cell keeps its place in a matrix.
      const isFaint = trial.more && !shown.has(trial) && shown.has(trial.parent);
      trial.element.classList.toggle("faint", Boolean(isFaint));
      if (trial.more !== trial.element) show(trial.more ?? trial.element, shown.has(trial));
    }
    for (const link of all("nav a")) show(link, !byId(link.hash.slice(1)).hidden);
    if (isFiltered) hits.slice(0, MAX_OPENED).forEach((hit) => reveal(hit.element.parentElement));
    all(".repeated").forEach((failure) => show(failure, !isFiltered));
    all("#failures").forEach((it) => show(it, it.querySelector("details:not([hidden])") !== null));
    // One that holds nothing to show would still keep its estimated height.
    const batches = new Set([...shown].map((it) => it.element.closest(".batch")));
    all(".batch").forEach((batch) => show(batch, batches.has(batch)));
    document.body.classList.toggle("filtered", isFiltered && hits.length <= MAX_OPENED);
    found.textContent = isFiltered ? `${hits.length} of ${trials.length} match` : "";
  };

  const clear = () => {
    search.value = tag.value = "";
    statuses.forEach((box) => (box.checked = false));
    filter();
  };

  const follow = () => {
    const target = byId(location.hash.slice(1));
    if (!target) return;
    if (target.closest("[hidden]")) clear();
    reveal(target);
    target.scrollIntoView();
  };

  const addCopyButton = (figure) => {
    const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
    button.onclick = async () => {
      const text = figure.querySelector("pre");
      try {
        await navigator.clipboard.writeText(text.textContent);
        button.textContent = "Copied";
      } catch {
        // Plain HTTP has no clipboard.
        getSelection().selectAllChildren(text);
        button.textContent = "Selected";
      }
    };
    button.onblur = () => (button.textContent = "Copy");
    figure.append(button);
  };

  filters.oninput = filter;
  byId("fold").onclick = ({ target }) => {
    const opens = target.textContent === "Expand all";
    all("main details").forEach((details) => (details.open = opens));
    target.textContent = opens ? "Collapse all" : "Expand all";
  };
  byId("theme").onclick = () => {
    const { style } = document.documentElement;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
    style.colorScheme = isDark ? "light" : "dark";
  };
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target === search) clear();
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    }
  });
  addEventListener("beforeprint", () => {
    const folded = all("details:not([open])");
    const set = (open) => folded.forEach((details) => (details.open = open));
    set(true);
    addEventListener("afterprint", () => set(false), { once: true });
  });
  addEventListener("hashchange", follow);
  all("figure.copy").forEach(addCopyButton);
  filters.hidden = false;
  follow();
}
