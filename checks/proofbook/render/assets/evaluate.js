// Evaluates the trees of numerics/trees.py in double precision. Whatever is undefined is NaN.
"use strict";
const evaluate = (() => {
  const { abs, exp, log, sqrt, PI } = Math;
  const MAX_TERMS = 10000;

  // Stirling's series, once x has been shifted to where it is accurate. For x > 0.
  function logGamma(x) {
    let product = 1;
    for (; x < 15; x++) product *= x;
    const s = 1 / (x * x);
    const series = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / x;
    return (x - 0.5) * log(x) - x + log(2 * PI) / 2 + series - log(product);
  }

  function gamma(x) {
    if (Number.isInteger(x) && x < 172) {
      let product = x > 0 ? 1 : NaN;
      for (let k = 2; k < x; k++) product *= k;
      return product;
    }
    return x > 0 ? exp(logGamma(x)) : PI / (Math.sin(PI * x) * exp(logGamma(1 - x)));
  }

  function binomial(n, k) {
    if (!Number.isInteger(k)) return gamma(n + 1) / gamma(k + 1) / gamma(n - k + 1);
    if (Number.isInteger(n) && n >= 0) k = Math.min(k, n - k);
    let product = k < 0 ? 0 : 1;
    for (let i = 1; i <= k && Number.isFinite(product); i++) product = (product * (n - i + 1)) / i;
    return product;
  }

  // A series of positive terms near 0, and a continued fraction for the tail, which keeps its digits.
  function erf(x) {
    if (abs(x) > 2) return Math.sign(x) * (1 - erfc(abs(x)));
    let term = x, sum = x;
    for (let n = 1; n < 50; n++) sum += term *= (2 * x * x) / (2 * n + 1);
    return (2 / sqrt(PI)) * exp(-x * x) * sum;
  }

  function erfc(x) {
    if (!(x > 2)) return 1 - erf(x);
    let tail = x;
    for (let n = 90; n > 0; n--) tail = x + n / 2 / tail;
    return exp(-x * x) / sqrt(PI) / tail;
  }

  // Halley's iteration, from a series at the branch point or from the asymptote.
  function lambert(x, lower) {
    const lift = Math.E * x + 1;
    if (!(lift > -1e-15) || (lower && x >= 0)) return NaN;
    const p = (lower ? -1 : 1) * sqrt(2 * Math.max(lift, 0));
    let w = -1 + p - (p * p) / 3 + (11 / 72) * p ** 3;
    if (abs(p) < 1e-3) return w;
    if (x > -0.25) w = lower ? log(-x) - log(-log(-x)) : x > 3 ? log(x) - log(log(x)) : Math.log1p(x);
    for (let i = 0; i < 12; i++) {
      const miss = w - x * exp(-w);
      w -= miss / (w + 1 - ((w + 2) * miss) / (2 * w + 2));
    }
    return w;
  }

  const same = (a, b) => abs(a - b) <= 1e-12 * Math.max(abs(a), abs(b));
  const direct = "sqrt exp sin cos tan asin acos atan sinh cosh tanh floor sign abs min max".split(" ");
  const operations = {
    ...Object.fromEntries(direct.map((name) => [name, Math[name]])),
    gamma, binomial, erf, erfc,
    log: (x) => (x > 0 ? log(x) : NaN),
    factorial: (x) => gamma(x + 1),
    lambertw: (x) => lambert(x, false),
    lambertw_lower: (x) => lambert(x, true),
    ceiling: Math.ceil,
    add: (...terms) => terms.reduce((a, b) => a + b, 0),
    mul: (...factors) => factors.reduce((a, b) => a * b, 1),
    sub: (a, b) => a - b,
    neg: (a) => -a,
    div: (a, b) => (b === 0 ? NaN : a / b),
    pow: (a, b) => (a === 0 && b < 0 ? NaN : a ** b),
    eq: same,
    ne: (a, b) => a !== b,
    lt: (a, b) => a < b,
    le: (a, b) => a <= b,
    gt: (a, b) => a > b,
    ge: (a, b) => a >= b,
    not: (a) => !a,
    indicator: (a) => a,
  };

  return function evaluate(tree, values) {
    if (!Array.isArray(tree)) return typeof tree === "string" ? values[tree] : tree;
    const [op, ...args] = tree;
    const value = (arg) => evaluate(arg, values);
    if (op === "ite") {
      const test = value(args[0]);
      return Number.isNaN(test) ? NaN : value(args[test ? 1 : 2]);
    }
    if (op === "and" || op === "or") {
      const goOn = +(op === "and");
      return args.reduce((truth, arg) => (truth === goOn ? value(arg) : truth), goOn);
    }
    if (op === "sum" || op === "product") {
      const low = value(args[2]), high = value(args[3]), terms = [];
      if (!Number.isInteger(low) || !Number.isInteger(high) || high - low > MAX_TERMS) return NaN;
      for (let k = low; k <= high; k++) terms.push(evaluate(args[1], { ...values, [args[0]]: k }));
      return operations[op === "sum" ? "add" : "mul"](...terms);
    }
    const numbers = args.map(value);
    return numbers.some(Number.isNaN) ? NaN : +operations[op](...numbers);
  };
})();
