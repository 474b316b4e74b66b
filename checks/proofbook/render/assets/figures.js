// Redraws each figure as its sliders move. The shapes and the frame are those of plots.py and labellings.py.
const startFigures = (() => {
  const LEFT = 58, RIGHT = 544, TOP = 14, BOTTOM = 284, SAMPLES = 240, CELL = 100, NOTCHES = 200;
  const number = (x) => {
    if (!Number.isFinite(x)) return Number.isNaN(x) ? "undefined" : "too large";
    const rounded = +x.toPrecision(5), plain = x === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e5);
    const [mantissa, power] = (plain ? String(rounded) : rounded.toExponential()).split("e");
    const raised = [...String(+power)].map((sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻").join("");
    return mantissa.replace("-", "−") + (plain ? "" : `×10${raised}`);
  };

  function fraction({ low, high, log }, x) {
    const along = log ? (x > 0 ? Math.log(x / low) / Math.log(high / low) : -9) : (x - low) / (high - low);
    return Math.max(-9, Math.min(9, along));
  }

  function along({ low, high, log, integer }, share) {
    const x = log ? low * (high / low) ** share : low + (high - low) * share;
    return integer ? Math.round(x) : x;
  }

  // A path through each unbroken run of points. A null breaks a run.
  function path(points, outline = (run) => run, end = "") {
    const runs = [[]];
    for (const point of points) point ? runs.at(-1).push(point) : runs.push([]);
    const pair = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;
    return runs.filter((run) => run.length).map((run) => `M${outline(run).map(pair).join("L")}${end}`).join("");
  }

  function crossings(gap, grid) {
    const samples = grid.map((x) => [x, gap(x)]).filter(([, size]) => size !== 0);
    return samples.slice(1).flatMap(([high, after], i) => {
      let [low, before] = samples[i];
      if (!(before * after < 0)) return [];
      for (let n = 0; n < 50; n++) {
        const middle = (low + high) / 2;
        if (gap(middle) * before > 0) low = middle;
        else high = middle;
      }
      return Math.abs(gap(low)) <= 1e-6 * Math.min(Math.abs(before), Math.abs(after)) + 1e-12 ? [low] : [];
    });
  }

  function element(name, attributes, text = "") {
    const made = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    made.textContent = text;
    return made;
  }

  function ticks({ low, high, log }) {
    const multiples = (step, from, to) => Array.from({ length: Math.floor(to / step + 1e-9) - Math.ceil(from / step - 1e-9) + 1 }, (_, k) => (k + Math.ceil(from / step - 1e-9)) * step);
    if (log && high / low >= 100) {
      const [from, to] = [low, high].map(Math.log10);
      return multiples(Math.floor((to - from) / 8) + 1, from, to).map((power) => 10 ** power);
    }
    const unit = 10 ** Math.floor(Math.log10((high - low) / 7));
    return multiples([1, 2, 5, 10].find((m) => unit * m >= (high - low) / 7) * unit, low, high);
  }

  // Between what heights the curves lie, less a spike at a pole. On a logarithmic axis, their logarithms.
  function extent(figure, values) {
    const xs = Array.from({ length: 61 }, (_, i) => along(figure.x, i / 60));
    const heights = figure.curves.flatMap(({ tree }) => xs.map((x) => evaluate(tree, { ...values, [figure.x.name]: x })));
    const sorted = heights.map((y) => (figure.y.log ? Math.log(y) : y)).filter(Number.isFinite).sort((a, b) => a - b);
    const spare = Math.floor(sorted.length / 20);
    return [sorted[spare], sorted.at(-1 - spare)];
  }

  // The vertical axis moves and stretches as the curves do, so it is the declared one where the sliders start.
  function following(figure, values) {
    const starts = Object.fromEntries(figure.sliders.map(({ name, start }) => [name, start]));
    const [from, to] = (figure.extent ??= extent(figure, starts)), [low, high] = extent(figure, values), { log } = figure.y;
    const stretch = to > from && high > low ? (high - low) / (to - from) : 1;
    const moved = (y) => (log ? Math.exp(Math.max(-690, Math.min(690, low + (Math.log(y) - from) * stretch))) : low + (y - from) * stretch);
    const axis = { ...figure.y, low: figure.y.low === 0 && low >= 0 ? 0 : moved(figure.y.low), high: moved(figure.y.high) };
    return Number.isFinite(axis.high - axis.low) && axis.high - axis.low > 1e-9 * Math.abs(axis.high) ? axis : figure.y;
  }

  function drawPlot(node, declared, values) {
    const figure = { ...declared, y: following(declared, values) };
    const across = (x) => LEFT + (RIGHT - LEFT) * fraction(figure.x, x);
    const down = (y) => BOTTOM - (BOTTOM - TOP) * fraction(figure.y, y);
    const height = (tree, x) => evaluate(tree, { ...values, [figure.x.name]: x });
    const grid = [...new Set(Array.from({ length: SAMPLES + 1 }, (_, i) => along(figure.x, i / SAMPLES)))];
    const probe = values[figure.x.name];

    node.querySelector(".y-axis").replaceChildren(...ticks(figure.y).flatMap((y) => [
      element("path", { d: `M${LEFT} ${down(y)}H${RIGHT}`, stroke: "currentColor", "stroke-opacity": 0.12 }),
      element("text", { x: LEFT - 7, y: down(y) + 4, "text-anchor": "end" }, number(y).replace(/^1×/, "")),
    ]));
    node.querySelector(".probe").setAttribute("d", `M${across(probe)} ${TOP}V${BOTTOM}`);
    figure.curves.forEach(({ tree }, i) => {
      const points = grid.map((x) => [x, height(tree, x)]).map(([x, y]) => Number.isFinite(y) && [across(x), down(y)]);
      node.querySelectorAll(".curve")[i].setAttribute("d", path(points));
      const cell = node.querySelectorAll(".value")[i];
      cell.textContent = number(height(tree, probe));
      cell.title = height(tree, probe);
    });
    figure.regions.forEach((region, i) => {
      const columns = grid.map((x) => {
        const low = height(region.low ?? figure.y.low, x), high = height(region.high ?? figure.y.high, x);
        return height(region.where, x) === 1 && low <= high && [across(x), down(low), down(high)];
      });
      const outline = (run) => [...run, ...run.map(([x, , high]) => [x, high]).reverse()];
      node.querySelectorAll(".region")[i].setAttribute("d", path(columns, outline, "Z"));
    });

    const marks = figure.marks.map(({ x, y, label }) => [evaluate(x, values), evaluate(y, values), label]);
    for (const pair of figure.crossings) {
      const [one, other] = pair.map((i) => figure.curves[i].tree);
      for (const x of crossings((at) => height(["sub", one, other], at), grid))
        marks.push([x, height(one, x), `${figure.x.label} = ${number(x)}`]);
    }
    node.querySelector(".marks").replaceChildren(...marks.flatMap(([x, y, label]) => {
      const cx = across(x), cy = down(y), late = cx > RIGHT - 110;
      if (!(Number.isFinite(x + y) && LEFT <= cx && cx <= RIGHT && TOP <= cy && cy <= BOTTOM)) return [];
      const where = { x: cx + (late ? -8 : 8), y: Math.max(cy - 8, TOP + 12), "text-anchor": late ? "end" : "start" };
      return [element("circle", { cx, cy, r: 4 }), element("text", where, label)];
    }));
  }

  function separator(plus, minus, bias) {
    const mirror = (points) => points.map(([x, y]) => [-x, -y]);
    if (!bias) minus = mirror((plus = [...plus, ...mirror(minus)]));
    let best = null, widest = 1e-9;
    const points = [...plus, ...minus];
    for (const [x1, y1] of points) for (const [x2, y2] of points) {
      const length = Math.hypot(x2 - x1, y2 - y1), dx = (x2 - x1) / length, dy = (y2 - y1) / length;
      for (const [a, b] of [[dx, dy], [dy, -dx]]) {
        const heights = (side) => side.map(([x, y]) => a * x + b * y);
        const above = Math.min(...heights(plus)), below = Math.max(...heights(minus));
        if (above - below > widest) [best, widest] = [[a, b, (above + below) / 2], above - below];
      }
    }
    return best;
  }

  function drawLabellings(node, figure, values) {
    const points = figure.marks.map(({ x, y }) => [evaluate(x, values), evaluate(y, values)]);
    const span = figure.x.high - figure.x.low;
    const at = (x, y) => [(CELL * (x - figure.x.low)) / span, CELL * (1 - (y - figure.y.low) / span)];
    let count = 0;
    node.querySelectorAll(".panel").forEach((panel, labels) => {
      const [minus, plus] = [0, 1].map((bit) => points.filter((_, place) => ((labels >> place) & 1) === bit));
      const trivial = figure.bias && !(plus.length && minus.length);
      const line = trivial ? null : separator(plus, minus, figure.bias);
      const separable = trivial || line !== null;
      const reach = 9 * (span + Math.abs(figure.x.low) + Math.abs(figure.y.low));
      const ends = line ? [-reach, reach].map((s) => at(line[0] * line[2] - s * line[1], line[1] * line[2] + s * line[0])) : [];
      count += separable;
      panel.querySelector("path").setAttribute("d", path(ends));
      Object.assign(panel.querySelector("rect").style, { fill: separable ? "none" : "#c8501e", fillOpacity: 0.16 });
      panel.querySelector("text").textContent = separable ? "" : "×";
      panel.querySelectorAll("circle").forEach((circle, place) => {
        [circle.cx.baseVal.value, circle.cy.baseVal.value] = at(...points[place]);
      });
    });
    node.querySelector(".separable").textContent = count;
  }

  function start(node) {
    const figure = JSON.parse(node.dataset.figure), values = {};
    delete node.dataset.figure;
    const draw = () => (figure.kind === "plot" ? drawPlot : drawLabellings)(node, figure, values);
    for (const input of node.querySelectorAll("input")) {
      const axis = [figure.x, ...figure.sliders].find(({ name }) => name === input.dataset.name);
      const notches = axis.integer && !axis.log ? axis.high - axis.low : NOTCHES;
      const show = (value) => {
        values[axis.name] = value;
        input.nextElementSibling.value = input.ariaValueText = axis.integer ? String(value) : number(value);
      };
      input.max = notches;
      const home = (input.value = Math.round(notches * fraction(axis, axis.start)));
      show(axis.start);
      input.addEventListener("input", () => {
        // The value that is shown is the value that is used.
        const value = +input.value === home ? axis.start : along(axis, input.value / notches);
        show(axis.integer || value === axis.start ? value : +value.toPrecision(5));
        draw();
      });
    }
    if (figure.kind === "plot") {
      const x = LEFT + (RIGHT - LEFT) * fraction(figure.x, figure.x.start);
      node.querySelector(".probe").setAttribute("d", `M${x} ${TOP}V${BOTTOM}`);
    }
  }

  return (within) => within.querySelectorAll("[data-figure]").forEach(start);
})();
