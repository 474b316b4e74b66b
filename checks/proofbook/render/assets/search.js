// Lists what matches a search, titles and numbers first, each with the words that matched marked.
const listHits = (() => {
  const MOST = 60, AROUND = 70;
  // Data for scripts, and the folds that say how something was checked.
  const PLUMBING = / data-(figure|task)="[^"]*"|<(div class="?inside|details class="fold how).*?<\/details>/gs;

  // One character for one, so that a place in the plain form is the same place in the text.
  const plain = (text) =>
    text.replace(/[A-ZÀ-ž]/g, (letter) => letter.normalize("NFD")[0].toLowerCase()[0])
      .replace(/[‘’ʼ`´′]/g, "'").replace(/[“”]/g, '"').replace(/[-‐‑‒–—−_\s]/g, " ");

  // A number matches whole, so that "Theorem 1" does not find Theorem 14.
  function pattern(words) {
    const literal = words.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join(" +");
    return `${/^\d/.test(words[0]) ? "(?<!\\d)" : ""}${literal}${/\d$/.test(words.at(-1)) ? "(?!\\d)" : ""}`;
  }

  const prose = (markup) => {
    const spaced = markup.replace(/<(svg|math)\b.*?<\/\1>/gs, " … ").replace(/<[^>]*>/g, " ");
    const entities = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'", nbsp: " " };
    return spaced.replace(/&(amp|lt|gt|quot|#x27|nbsp);/g, (_, name) => entities[name]).replace(/\s+/g, " ").replace(/(… ?)+/g, "… ");
  };

  let entries, entriesOf;
  function index(packed) {
    if (entriesOf === packed) return entries;
    entriesOf = packed;
    return (entries = [...document.querySelectorAll(".card, tr[id], p[id*='.reading.']")].map((node) => {
      const title = (node.querySelector("h3, b") ?? node).textContent, page = node.closest(".page");
      const kicker = [...node.querySelectorAll(".kicker > span, :scope > td:nth-child(-n+2)")].map((part) => part.textContent);
      const markup = node.innerHTML.replace(/^.*?<\/h3>/s, "").replace(/<div data-packed="(\d+)">/g, (_, n) => packed[n] ?? "");
      const body = `${prose(markup.replace(PLUMBING, ""))} ${node.dataset.text ?? ""}`;
      const place = [document.querySelector(`nav a[href='#${page.id}']`).textContent, ...kicker].filter(Boolean).join(" · ");
      const shown = { title: node.matches("p") ? `Standing reading ${title}` : title, place, body };
      return { node, shown, title: plain(shown.title), place: plain(place), body: plain(body) };
    }));
  }

  function score(entry, phrase, terms) {
    const has = (text, source) => new RegExp(source).test(text);
    if (!terms.every((term) => has(`${entry.title} ${entry.place} ${entry.body}`, term))) return 0;
    const ranks = [
      has(entry.title, `^${phrase}\\.`),
      has(entry.title, `^"?${phrase}`),
      has(entry.title, phrase),
      has(entry.place, phrase),
      terms.every((term) => has(entry.title, term)),
      has(entry.body, phrase),
      true,
    ];
    return ranks.length - ranks.indexOf(true);
  }

  function marked(tag, text, source) {
    const node = document.createElement(tag);
    let done = 0;
    for (const found of source ? plain(text).matchAll(new RegExp(source, "g")) : []) {
      const end = found.index + found[0].length;
      node.append(text.slice(done, found.index), Object.assign(document.createElement("mark"), { textContent: text.slice(found.index, end) }));
      done = end;
    }
    node.append(text.slice(done));
    return node;
  }

  function hit({ node, shown, body }, phrase, source) {
    const found = [phrase, source].map((each) => (each ? body.search(each) : -1)).find((place) => place >= 0) ?? 0;
    const start = found > AROUND ? shown.body.indexOf(" ", found - AROUND) : 0, end = found + 2 * AROUND;
    const excerpt = `${start ? "…" : ""}${shown.body.slice(start, end)}${end < body.length ? "…" : ""}`;
    const item = document.createElement("li"), link = Object.assign(marked("a", shown.title, source), { href: `#${node.id}` });
    item.append(link, marked("small", shown.place, source), marked("p", excerpt, source));
    return item;
  }

  return function listHits(query, verdict, packed) {
    const words = plain(query).split(" ").filter(Boolean), terms = words.map((word) => pattern([word]));
    const phrase = words.length ? pattern(words) : "";
    const found = index(packed)
      .filter(({ node }) => !verdict || node.dataset.verdicts?.split(" ").includes(verdict))
      .map((entry) => [score(entry, phrase, terms), entry])
      .filter(([points]) => points)
      .sort(([one], [other]) => other - one);
    const shown = verdict ? found : found.slice(0, MOST), source = [phrase, ...terms].filter(Boolean).join("|");
    document.querySelector("#hits ol").replaceChildren(...shown.map(([, entry]) => hit(entry, phrase, source)));
    const matches = found.length === 1 ? "1 match." : `${found.length} matches${shown.length < found.length ? `; the best ${MOST} are shown` : ""}.`;
    document.getElementById("matches").textContent = !found.length ? "Nothing matches." : words.length ? matches : "Results and findings with this verdict, the audit’s own among them.";
  };
})();
