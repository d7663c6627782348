// Decides which trials match the filters, hides the others, and marks the words that matched.
//
// A `.trial` is found by its own words and tags, and by those of each `.group` around it.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

class TrialFilter {
  // Unfolding and marking more results than this would make typing slow.
  static MAX_UNFOLDED = 200;
  // These hold the page's own words, or the words of another trial or group.
  static NOT_SEARCHED = ".ui, .badge, .link, i, button, .trial, .group, .more";
  static INLINE = new Set(["A", "B", "CODE", "DEL", "EM", "MARK", "SPAN", "STRONG", "VAR"]);

  #groups = new Map();
  #trials;
  #marks = [];
  #unfolded = [];

  // Returns the numbers of the trials that match, and of all trials.
  apply({ query, statuses, tag }) {
    this.#trials ??= all("main .trial").map((element) => this.#describeTrial(element));
    this.#undoMarks();
    const terms = TrialFilter.#terms(query);
    const holds = (part, term) => part && (term.test(part.text) || holds(part.parent, term));
    const hasStatus = ({ element }) => statuses.some((it) => element.classList.contains(it));
    const hits = this.#trials.filter((trial) =>
      (statuses.length === 0 || hasStatus(trial)) &&
      (tag === "" || trial.tags.includes(tag)) &&
      terms.every((term) => holds(trial, term)));
    this.#showOnly(hits);
    if (terms.length > 0 || statuses.length > 0 || tag !== "") {
      this.#unfoldAndMark(hits.slice(0, TrialFilter.MAX_UNFOLDED), terms);
    }
    return { matching: hits.length, total: this.#trials.length };
  }

  // Makes a pattern of each word, and of each phrase in straight or curly quotes.
  static #terms(query) {
    const found = [...query.matchAll(/["“„]([^"“”]*)["“”]?|\S+/g)];
    const terms = found.map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean);
    const escaped = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
    return terms.map((term) => new RegExp(escaped(term), "iu"));
  }

  // Returns the searched text in `root`, and each of its text nodes with its offset in that text.
  static #read(root) {
    const nodes = [];
    let text = "";
    const visit = (parent) => {
      for (let node = parent.firstChild; node; node = node.nextSibling) {
        if (node.nodeType === Node.TEXT_NODE) {
          nodes.push({ node, start: text.length });
          text += node.data;
        } else if (!node.matches(TrialFilter.NOT_SEARCHED)) {
          const gap = TrialFilter.INLINE.has(node.tagName) ? "" : "\n";
          text += gap;
          visit(node);
          text += gap;
        }
      }
    };
    visit(root);
    return { text, nodes };
  }

  // `content` is the element that holds the words of `element`.
  #describe(element, content = element) {
    const outer = element.parentElement.closest(".group");
    if (outer && !this.#groups.has(outer)) this.#groups.set(outer, this.#describe(outer));
    const parent = this.#groups.get(outer);
    const tags = JSON.parse(element.dataset.tags ?? "[]").concat(parent?.tags ?? []);
    return { element, content, parent, tags, text: TrialFilter.#read(content).text };
  }

  // The trial of a row is a cell, and its steps are in a later row that the cell links to.
  #describeTrial(element) {
    const link = element.matches("td") && element.querySelector("a").getAttribute("href");
    return this.#describe(element, link ? byId(link.slice(1)) : element);
  }

  #showOnly(hits) {
    const show = (element, isShown) => {
      if (element.hidden === isShown) element.hidden = !isShown;
    };
    const shown = new Set();
    for (const hit of hits) {
      for (let part = hit; part && !shown.has(part); part = part.parent) shown.add(part);
    }
    for (const group of this.#groups.values()) show(group.element, shown.has(group));
    for (const trial of this.#trials) {
      // A cell keeps its place beside the cells that match.
      if (trial.element.matches("td")) trial.element.classList.toggle("faint", !shown.has(trial));
      if (!trial.content.matches("td")) show(trial.content, shown.has(trial));
    }
    for (const link of all("nav a")) show(link, !byId(link.hash.slice(1)).hidden);
  }

  #unfoldAndMark(hits, terms) {
    const marked = new Set();
    for (const hit of hits) {
      const own = terms.length > 0 && hit.element.querySelector(":scope > details");
      this.#unfolded.push(...unfold(own || hit.element));
      for (let part = hit; part && !marked.has(part); part = part.parent) {
        marked.add(part);
        terms.forEach((term) => this.#mark(part, term));
      }
    }
  }

  // A match may span several text nodes. Later ones are cut first, so that offsets stay true.
  #mark(part, term) {
    if (!term.test(part.text)) return;
    const { text, nodes } = TrialFilter.#read(part.content);
    const matches = [...text.matchAll(new RegExp(term, "giu"))].slice(0, TrialFilter.MAX_UNFOLDED);
    let first;
    for (const { index, 0: found } of matches.reverse()) {
      for (const { node, start } of nodes) {
        const from = Math.max(index - start, 0);
        const to = Math.min(index + found.length - start, node.length);
        if (from >= to) continue;
        const range = new Range();
        range.setStart(node, from);
        range.setEnd(node, to);
        first = document.createElement("mark");
        range.surroundContents(first);
        this.#marks.push(first);
      }
    }
    if (!first) return;
    this.#unfolded.push(...unfold(first));
    // The steps of a row that passed stay hidden if the row's own cells show the match.
    if (part.content.matches(".quiet") && !term.test(part.parent.text)) {
      part.content.classList.add("found");
    }
  }

  #undoMarks() {
    for (const mark of this.#marks.splice(0).reverse()) {
      const parent = mark.parentNode;
      mark.replaceWith(...mark.childNodes);
      parent.normalize();
    }
    this.#unfolded.splice(0).forEach((details) => (details.open = false));
    all(".found").forEach((row) => row.classList.remove("found"));
  }
}

// Opens each `details` that is or holds `element`. Returns those that were closed.
function unfold(element) {
  const opened = [];
  for (let it = element.closest("details"); it; it = it.parentElement.closest("details")) {
    if (!it.open) opened.push(it);
    it.open = true;
  }
  return opened;
}
