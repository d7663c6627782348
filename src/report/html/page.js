
// The address, the reader's place and the buttons. The page reads without any of this.
//
// The address holds the whole view, as in `#ID&q=words&status=failed,flaky&tag=@smoke`. Links, Back
// and a reload all change the address, and `showAddress` alone brings the page in line with it.

const THEME_KEY = "gherkin-trials theme";
try {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME_KEY) ?? "";
} catch {
  // A sandboxed frame has no storage, and follows the system's theme.
}

addEventListener("DOMContentLoaded", () => {
  const bar = byId("filters");
  if (!bar) return;
  const NO_FILTERS = { query: "", statuses: [], tag: "" };
  const main = document.querySelector("main");
  const boxes = all("input[type=checkbox]", bar);
  const trialFilter = new TrialFilter();

  const chosenFilters = () => ({
    query: byId("search").value,
    statuses: boxes.filter((box) => box.checked).map((box) => box.value),
    tag: byId("tag").value,
  });
  const hashOf = (id, { query, statuses, tag }) => {
    const pairs = Object.entries({ q: query, status: statuses.join(), tag });
    const parameters = new URLSearchParams(pairs.filter(([, value]) => value !== ""));
    return `#${[id, `${parameters}`].filter(Boolean).join("&")}`;
  };
  const isFiltered = () => hashOf("", chosenFilters()) !== "#";

  let appliedHash = "#";
  const applyFilters = () => {
    const hash = hashOf("", chosenFilters());
    if (hash === appliedHash) return;
    appliedHash = hash;
    const { matching, total } = trialFilter.apply(chosenFilters());
    main.classList.toggle("filtered", isFiltered());
    main.classList.toggle("empty", matching === 0);
    byId("found").textContent = isFiltered() ? `${matching} of ${total} match` : "";
  };
  const setFilters = ({ query, statuses, tag }) => {
    byId("search").value = query;
    byId("tag").value = tag;
    boxes.forEach((box) => (box.checked = statuses.includes(box.value)));
    applyFilters();
  };

  const topOf = (element) => element.getBoundingClientRect().top;
  const coveredByBar = () => (getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0);
  const scrollToResults = () => scrollBy(0, topOf(main) - bar.offsetHeight);
  const scrollToTarget = (target) => {
    // A row's own cells stand just above its steps, and are worth seeing too.
    const cells = target.matches("tr") && target.parentElement.firstElementChild;
    const top = cells && topOf(target) - topOf(cells) < innerHeight / 4 ? cells : target;
    scrollBy(0, topOf(top) - coveredByBar() - 8);
  };

  const showAddress = () => {
    const parameters = new URLSearchParams(location.hash.slice(1));
    const [first] = parameters.keys();
    const target = parameters.get(first) === "" ? byId(first) : null;
    setFilters({
      query: parameters.get("q") ?? "",
      statuses: parameters.get("status")?.split(",") ?? [],
      tag: parameters.get("tag") ?? "",
    });
    // A position that the browser remembers is wrong once other parts are folded or unfolded.
    history.scrollRestoration = target ? "manual" : "auto";
    all(".target").forEach((element) => element.classList.remove("target"));
    if (!target) return;
    if (target.closest("[hidden]")) {
      setFilters(NO_FILTERS);
      history.replaceState(null, "", hashOf(target.id, NO_FILTERS));
    }
    target.classList.add("target");
    unfold(target.querySelector(":scope > details") ?? target);
    scrollToTarget(target);
  };
  const showAddressOrResults = () => {
    showAddress();
    if (isFiltered() && !document.querySelector(".target")) scrollToResults();
  };

  // A link keeps the filters, so that a reader can walk through the results.
  const followLink = (event) => {
    const href = event.target.closest("a[href^='#']")?.getAttribute("href");
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const hash = byId(href.slice(1)) ? hashOf(href.slice(1), chosenFilters()) : href;
    location.hash = hash;
    showAddressOrResults();
  };

  // The reader's place is what stood at the top of the window when they last scrolled. It lasts
  // while they type, so that clearing the search brings them back to it.
  let place;
  let scrolledByUsTo;
  const placeInView = () => {
    if (topOf(main) >= coveredByBar()) return { element: bar, top: topOf(bar) };
    const x = main.getBoundingClientRect().left + 24;
    const seen = [];
    for (let y = coveredByBar() + 4; y < innerHeight / 2; y += 16) {
      seen.push(document.elementFromPoint(x, y)?.closest(".scenario, .feature"));
    }
    // The reader is more likely at a title that shows than at the end of what is above it.
    const titled = seen.find((it) => it && topOf(it) >= coveredByBar());
    const element = titled ?? seen.find(Boolean) ?? main;
    return { element, top: topOf(element) };
  };
  const filterAndKeepThePlace = () => {
    if (scrollY !== scrolledByUsTo) place = placeInView();
    applyFilters();
    history.replaceState(null, "", hashOf("", chosenFilters()));
    const { element, top } = place;
    const hidesResults = element === bar && isFiltered() && top > innerHeight / 2;
    if (element.closest("[hidden]") || hidesResults) {
      scrollToResults();
    } else if (element === bar) {
      scrollBy(0, topOf(main) - bar.offsetHeight - top);
    } else {
      unfold(element);
      scrollBy(0, topOf(element) - top);
    }
    scrolledByUsTo = scrollY;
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

  bar.oninput = filterAndKeepThePlace;
  bar.onsubmit = (event) => event.preventDefault();
  byId("fold").onclick = ({ target }) => {
    const opens = target.textContent === "Expand all";
    all("main details:not(.fold)").forEach((details) => (details.open = opens));
    target.textContent = opens ? "Collapse all" : "Expand all";
  };
  byId("theme").onclick = () => {
    const { style } = document.documentElement;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
    style.colorScheme = isDark ? "light" : "dark";
    try {
      localStorage.setItem(THEME_KEY, style.colorScheme);
    } catch {
      // Without storage, the choice lasts until the page is closed.
    }
  };
  addEventListener("keydown", (event) => {
    const search = byId("search");
    if (event.key === "Escape" && event.target === search) {
      search.value = byId("tag").value = "";
      boxes.forEach((box) => (box.checked = false));
      filterAndKeepThePlace();
    }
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
  addEventListener("click", followLink);
  addEventListener("hashchange", showAddress);
  // The browser scrolls to a fragment by itself until the page has loaded, so this is done again.
  addEventListener("load", showAddressOrResults);
  all("figure.copy").forEach(addCopyButton);
  bar.hidden = false;
  showAddress();
});
