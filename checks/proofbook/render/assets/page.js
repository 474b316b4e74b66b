// Shows one page, or one result, at a time. The address says what is shown, and the history says where.
(() => {
  const root = document.documentElement, byId = (id) => document.getElementById(id);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const pages = all(".page"), box = byId("search"), filter = byId("filter"), SEARCH = "#search?";
  let packed = [];

  function unpack(within) {
    for (const slot of all("[data-packed]", within))
      if (packed.length && !slot.closest(".apart:not(.shown)")) slot.outerHTML = packed[slot.dataset.packed];
    startFigures(within);
  }

  // A line of a packed proof is not in the page yet, but the result that holds it is.
  function nearest(id) {
    for (id = byId(id) ? id : id.replace(/^ancestors\./, ""); id && !byId(id); ) id = id.replace(/\.?[^.]*$/, "");
    return byId(id);
  }

  // A formula that cannot wrap enough is made smaller, so that none of it is out of sight.
  function fit() {
    const frames = all(".display, .line, dd, .statement p, p.formula, .preview").filter((node) => node.offsetParent);
    for (const node of frames) node.style.fontSize = "";
    for (let round = 0; round < 3; round++) {
      const wide = frames.filter((node) => node.scrollWidth > node.clientWidth + 1);
      const sizes = wide.map((node) => (parseFloat(getComputedStyle(node).fontSize) * node.clientWidth) / node.scrollWidth);
      wide.forEach((node, place) => (node.style.fontSize = `${Math.max(sizes[place] * 0.98, 6)}px`));
    }
  }

  function onward(page, card) {
    const link = (target, text) => Object.assign(document.createElement("a"), { href: `#${target.id}`, textContent: text });
    const cards = card ? all(".apart", page) : [], place = cards.indexOf(card);
    const title = (node) => node.querySelector("h1, h3").textContent;
    const [before, after] = [cards[place - 1], cards[place + 1]];
    const links = card ? [before && link(before, `← ${title(before)}`), link(page, "All results of this text"), after && link(after, `${title(after)} →`)] : [];
    byId("onward").replaceChildren(...links.filter(Boolean));
  }

  function show(page, card) {
    for (const node of all(".shown")) node.classList.remove("shown");
    for (const node of [page, card]) node?.classList.add("shown");
    root.classList.toggle("one-result", Boolean(card));
    byId("hits").hidden = Boolean(page);
    for (const link of all("nav a")) link.ariaCurrent = link.hash === `#${page?.id}` ? "page" : null;
    if (page) unpack(card ?? page);
    onward(page, card);
  }

  function follow() {
    const asked = new URLSearchParams(location.hash.startsWith(SEARCH) ? location.hash.slice(SEARCH.length) : "");
    const [words, verdict] = [asked.get("q") ?? "", asked.get("verdict") ?? ""];
    if (box.value !== words) box.value = words;
    filter.value = verdict;
    let target = null;
    if (words || verdict) {
      show(null, null);
      listHits(words, verdict, packed);
    } else {
      const id = location.hash.slice(1), near = nearest(id);
      show(near?.closest(".page") ?? pages[0], near?.closest(".apart"));
      target = nearest(id);
      for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    }
    const { top, focus, open = [] } = history.state ?? {};
    const folds = visibleFolds();
    for (const place of open) if (folds[place]) folds[place].open = true;
    fit();
    if (top !== undefined) scrollTo(0, top);
    else if (target && !target.matches(".page, .apart, main")) target.scrollIntoView();
    else scrollTo(0, 0);
    if (focus >= 0 && document.activeElement !== box) focusable()[focus]?.focus({ preventScroll: true });
  }

  const view = () => document.querySelector(".apart.shown") ?? document.querySelector(".page.shown") ?? byId("hits");
  const visibleFolds = () => all("details", view());
  const focusable = () => all("a, summary, button, input", view());

  function remember() {
    const open = visibleFolds().flatMap((fold, place) => (fold.open ? [place] : []));
    const focus = focusable().indexOf(document.activeElement);
    history.replaceState({ ...history.state, top: scrollY, open, focus: focus < 0 ? history.state?.focus : focus }, "");
  }

  // A search is one entry of the history, so deleting it leads back to where the reader was.
  function searched() {
    const wasSearching = location.hash.startsWith(SEARCH);
    const asked = new URLSearchParams(Object.entries({ q: box.value, verdict: filter.value }).filter(([, value]) => value));
    if (!box.value && !filter.value && history.state?.fromPage) return history.back();
    if (!wasSearching) remember();
    const state = { fromPage: !wasSearching || history.state?.fromPage };
    history[wasSearching ? "replaceState" : "pushState"](state, "", `${SEARCH}${asked}`);
    follow();
  }

  function toggleMenu(open) {
    byId("menu").ariaExpanded = open;
  }

  history.scrollRestoration = "manual";
  let settling;
  addEventListener("scroll", () => (clearTimeout(settling), (settling = setTimeout(remember, 100))));
  addEventListener("beforeunload", remember);
  addEventListener("popstate", () => (clearTimeout(settling), follow()));
  addEventListener("resize", fit);
  document.addEventListener("toggle", fit, true);
  for (const control of [box, filter]) control.addEventListener("input", searched);
  byId("menu").addEventListener("click", () => toggleMenu(byId("menu").ariaExpanded !== "true"));
  byId("theme").addEventListener("click", () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    try { localStorage.setItem("proofbook-theme", root.dataset.theme); } catch {}
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target === box) document.querySelector("#hits a")?.click();
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    box.focus();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.matches(".skip")) return byId("content").focus();
    toggleMenu(false);
    remember();
    history[link.hash === location.hash ? "replaceState" : "pushState"](null, "", link.hash);
    follow();
    if (!link.offsetParent) byId("content").focus({ preventScroll: true });
  });

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = all(".fold:not(.how, [open])", view());
    for (const fold of folded) fold.open = true;
  });
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)));

  async function start() {
    follow();
    if (byId("packed")) {
      const text = atob(byId("packed").textContent), bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
      packed = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
      follow();
    }
    await document.fonts.ready;
    fit();
    root.dataset.ready = "";
  }
  start();
})();
