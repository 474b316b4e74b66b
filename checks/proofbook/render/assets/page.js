// Shows one page at a time, searches and filters, narrows the graph, and unpacks a large report.
(() => {
  const root = document.documentElement, byId = (id) => document.getElementById(id);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const pages = all(".page"), search = byId("search"), filter = byId("filter");

  function showPages(shown) {
    for (const page of pages) page.classList.toggle("shown", shown.includes(page));
    for (const link of all("nav a"))
      link.ariaCurrent = !root.classList.contains("filtering") && link.hash === `#${shown[0].id}` ? "page" : null;
  }

  const currentTarget = () => byId(location.hash.slice(1));
  let currentPage = pages[0];

  function follow() {
    const target = currentTarget();
    if (target?.id === "content") return;
    currentPage = target?.closest(".page") ?? pages[0];
    search.value = filter.value = "";
    narrow();
    if (currentPage.id === "graph") showAncestors(target.matches("li") ? target : null);
    for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    if (target && target !== currentPage && currentPage.id !== "graph") target.scrollIntoView();
    else scrollTo(0, 0);
  }

  function narrow() {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean), verdict = filter.value;
    const active = terms.length > 0 || verdict !== "", matches = [];
    for (const card of all(".card")) {
      const text = () => (card.searchable ??= `${card.textContent} ${card.dataset.text ?? ""}`.toLowerCase());
      const matched = (!verdict || card.dataset.verdicts.split(" ").includes(verdict)) && terms.every((term) => text().includes(term));
      card.classList.toggle("unmatched", !matched);
      if (matched) matches.push(card);
    }
    for (const step of all(".section .step")) step.classList.toggle("unmatched", verdict !== "" && step.dataset.v !== verdict);
    root.classList.toggle("filtering", active);
    const counts = ["finding", "result", "exercise"].flatMap((kind) => {
      const count = matches.filter((card) => card.classList.contains(kind)).length;
      return count ? [`${count} ${kind}${count === 1 ? "" : "s"}`] : [];
    });
    byId("matches").textContent = !active ? "" : counts.length ? `Showing ${counts.join(", ")}.` : "Nothing matches.";
    showPages(active ? matches.map((card) => card.closest(".page")) : [currentPage]);
  }

  // The graph: rows are numbered from the top, and an arc knows the two rows that it joins.
  const rows = all(".graph li");
  const arcs = all(".graph path").map((path) => ({ path, user: +path.dataset.user, used: +path.dataset.used }));

  function ancestors(row) {
    const found = new Set(row ? [rows.indexOf(row)] : []);
    for (const index of found) for (const arc of arcs) if (arc.user === index) found.add(arc.used);
    return found;
  }

  function showAncestors(row) {
    const kept = row ? [...ancestors(row)].sort((a, b) => a - b) : [...rows.keys()];
    rows.forEach((each, index) => (each.hidden = !kept.includes(index)));
    for (const { path, user, used } of arcs) {
      const [from, to] = [used, user].map((index) => kept.indexOf(index) + 0.5);
      const reach = 100 - 130 * (1 - 0.93 ** Math.abs(to - from)) ** 0.8;
      path.setAttribute("d", kept.includes(user) ? `M100 ${from}C${reach} ${from} ${reach} ${to} 100 ${to}` : "");
    }
    all(".graph svg")[0].setAttribute("viewBox", `0 0 100 ${kept.length}`);
    byId("ancestors").value = row?.id ?? "";
  }

  function light(row) {
    const lit = ancestors(row);
    rows.forEach((each, index) => each.classList.toggle("lit", lit.has(index)));
    for (const arc of arcs) arc.path.classList.toggle("lit", lit.has(arc.user));
  }

  for (const row of rows) {
    for (const event of ["mouseenter", "focusin"]) row.addEventListener(event, () => light(row));
    for (const event of ["mouseleave", "focusout"]) row.addEventListener(event, () => light(null));
  }
  byId("ancestors")?.addEventListener("change", ({ target }) => {
    // Not a jump to the anchor, which would take the keyboard's focus from the list.
    history.pushState(null, "", `#${target.value || "graph"}`);
    follow();
  });

  async function unpack(packed) {
    const text = atob(packed.textContent), bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    const parts = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    const awaited = location.hash && !currentTarget();
    for (const slot of all("[data-packed]")) slot.outerHTML = parts[slot.dataset.packed];
    for (const card of all(".card")) delete card.searchable;
    if (awaited) follow();
  }
  if (byId("packed")) unpack(byId("packed"));

  for (const control of [search, filter]) control.addEventListener("input", () => (narrow(), scrollTo(0, 0)));
  byId("theme").addEventListener("click", () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  // A link to the anchor that is already in the address changes nothing, but must still leave a search.
  document.addEventListener("click", ({ target }) => {
    if (target.closest("a")?.hash === location.hash) follow();
  });

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = all(".fold:not(.how, [open])");
    for (const fold of folded) fold.open = true;
  });
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)));
  addEventListener("hashchange", follow);
  follow();
})();
