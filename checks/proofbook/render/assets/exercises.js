// Judges an answer in the page. A line that is chosen has the grader's own verdict, which the audit stored.
// A typed answer is only tested at points, so the page gives the command that proves it.
(() => {
  const close = (a, b) => Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b)) + 1e-13;
  const decimal = (x) => (Number.isFinite(x) ? String(+x.toPrecision(7)).replace("-", "−") : "undefined");
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const LOOKS = { correct: ["good", "✓"], agrees: ["good", "≈"], wrong: ["bad", "✗"], undecided: ["open", "?"] };

  function say(node, outcome, headline, ...details) {
    const [tone, symbol] = LOOKS[outcome], feedback = node.querySelector(".feedback");
    feedback.dataset.outcome = outcome;
    const lines = details.filter(Boolean).map((detail) => (typeof detail === "string" ? element("p", { textContent: detail }) : detail));
    feedback.replaceChildren(element("p", { className: `v ${tone}`, textContent: `${symbol} ${headline}` }), ...lines);
  }

  function offerLines(node, { choices }) {
    const buttons = [...node.querySelectorAll(".choice")];
    buttons.forEach((button, place) => button.addEventListener("click", () => {
      const { outcome, message, witness, values } = choices?.[place] ?? { outcome: "undecided", message: "This line was not graded.", witness: {}, values: {} };
      for (const other of buttons) other.ariaPressed = other === button;
      const point = Object.entries(witness).map(([name, value]) => `${name} = ${value}`).join(", ");
      const sides = values.left ? `The left side is ${decimal(+values.left)}, and the right is ${decimal(+values.right)}.` : "";
      say(node, outcome, `${outcome[0].toUpperCase()}${outcome.slice(1)}. ${message}`, point && `${point}. ${sides}`);
    }));
  }

  function described(trial, row) {
    const parts = new Map();
    trial.names.forEach((column, place) => {
      const [name, outcome] = column.split("#"), value = decimal(row[place]);
      if (outcome === undefined) parts.set(name, `${name} = ${value}`);
      else parts.set(name, `${parts.get(name) ?? `${name} =`} ${value} (probability ${trial.weights[outcome]})${+outcome + 1 < trial.weights.length ? " or" : ""}`);
    });
    return parts.size ? `At ${[...parts.values()].join(", ")}, ` : "Here ";
  }

  function testHypothesis(trial, answer, points) {
    const met = points.filter(({ values }) => evaluate(answer, values) === 1), broken = met.find(({ place }) => !trial.holds[place]);
    if (broken) return ["wrong", "Not enough.", `${broken.said}your hypothesis holds and the claim fails.`];
    if (!met.length) return ["undecided", "No test point meets this hypothesis together with the others."];
    return ["agrees", `Agrees at ${met.length} points: the claim holds at each one that meets your hypothesis.`];
  }

  // By how much the line holds with this value in its blank, and its two sides.
  function slack(trial, values, value) {
    const [op, ...sides] = trial.line, [left, right] = sides.map((side) => evaluate(side, { ...values, [trial.blank]: value }));
    const gap = op === "eq" ? -Math.abs(left - right) : op[0] === "l" ? right - left : left - right;
    return { left, right, gap: close(left, right) ? 0 : gap };
  }

  // The audit's trees have sums and products of many terms, and the page's have them in pairs.
  const flat = (tree) => (Array.isArray(tree) ? tree.map(flat).flatMap((part, at) => (at && /add|mul/.test(tree[0]) && part[0] === tree[0] && Array.isArray(part) ? part.slice(1) : [part])) : tree);
  const same = (one, other) => JSON.stringify(flat(one)) === JSON.stringify(flat(other));

  function testBlank(trial, answer, points) {
    if (trial.line?.slice(1).some((side) => same(side, answer)) && !same(trial.solution, answer)) return ["wrong", "This only repeats the other side.", ""];
    const rows = points.map((point) => ({ ...point, mine: evaluate(answer, point.values), theirs: evaluate(trial.solution, point.values) }))
      .filter(({ theirs }) => Number.isFinite(theirs));
    const differing = rows.filter(({ mine, theirs }) => !close(mine, theirs)), agrees = ["agrees", `Agrees at ${rows.length} points.`];
    const missing = differing.find(({ mine }) => Number.isNaN(mine));
    if (missing) return ["wrong", "Not defined everywhere.", `${missing.said}your answer has no value.`];
    if (!differing.length) return agrees;
    if (!trial.line) return ["wrong", "Not the solution.", `${differing[0].said}your answer is ${decimal(differing[0].mine)}, and the solution is ${decimal(differing[0].theirs)}.`];
    for (const row of differing) {
      const { left, right, gap } = slack(trial, row.values, row.mine);
      if (!(gap >= 0)) return ["wrong", "The line is false with this answer.", `${row.said}the left side is ${decimal(left)} and the right is ${decimal(right)}.`];
    }
    if (trial.line[0] === "eq") return agrees;
    const blunt = differing.find(({ values, mine, theirs }) => slack(trial, values, mine).gap > slack(trial, values, theirs).gap);
    if (blunt) return ["wrong", "No point breaks the line, but a sharper one holds.", `${blunt.said}your answer is ${decimal(blunt.mine)}, which leaves room to spare.`];
    return ["undecided", "This claims more than the solution does, though no test point breaks it."];
  }

  function offerField(node, { trial, symbols: typeset, command }) {
    const field = node.querySelector("input"), symbols = {}, letters = {};
    for (const [name, markup] of Object.entries(typeset)) {
      const symbol = element("div", { innerHTML: markup }).firstChild;
      symbols[name] = symbol.innerHTML;
      letters[symbol.textContent.normalize("NFKC")] = name;
    }
    const random = trial.allowed.filter((name) => trial.names.includes(`${name}#0`));
    const weights = trial.weights.map((weight) => weight.split("/").reduce((top, bottom) => top / bottom));
    const points = trial.points.map((row, place) => ({ place, said: described(trial, row), values: Object.fromEntries(trial.names.map((name, at) => [name, row[at]])) }));

    function understood() {
      let text = answers.spelt(field.value, letters);
      const [before, ...after] = text.split("=");
      if (trial.blank && after.length && before.trim() === trial.blank) text = after.join("=").trim();
      const tree = answers.read(text, trial.allowed);
      if (answers.isStatement(tree) === Boolean(trial.blank)) throw new answers.Unreadable(trial.blank ? "give an expression, not a relation" : "give a relation, such as x > 0");
      node.querySelector(".preview").innerHTML = `<math class=d>${answers.typeset(tree, symbols)}</math>`;
      // A hypothesis about a random variable is meant almost surely.
      return { text, answer: answers.grounded(trial.blank || !random.length ? tree : ["eq", ["P", tree], 1], random, weights) };
    }

    function proving(text) {
      const line = element("p", { textContent: "A test is not a proof. This has it proved or refuted: " }), quote = text.includes("!") ? "'" : '"';
      line.append(element("code", { textContent: `${command[0]}${quote}${text}${quote}${command[1]}` }));
      return line;
    }

    function attempt(then, otherwise) {
      try {
        then(understood());
      } catch (error) {
        if (!(error instanceof answers.Unreadable)) throw error;
        node.querySelector(".preview").replaceChildren();
        otherwise?.(error);
      }
    }

    field.addEventListener("input", () => (node.querySelector(".feedback").replaceChildren(), attempt(() => {})));
    node.querySelector("form").addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(({ text, answer }) => {
        const canTest = points.length && (!trial.blank || trial.solution !== null);
        const [outcome, headline, detail] = canTest ? (trial.blank ? testBlank : testHypothesis)(trial, answer, points) : ["undecided", "The page cannot test this exercise."];
        say(node, outcome, headline, detail ?? proving(text));
      }, (error) => say(node, "undecided", `Not understood: ${error.message}.`));
    });
  }

  for (const node of document.querySelectorAll("[data-task]")) {
    const task = JSON.parse(node.dataset.task);
    if (task.trial) offerField(node, task);
    else offerLines(node, task);
  }
})();
