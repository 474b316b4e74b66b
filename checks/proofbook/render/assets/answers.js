// Reads a typed answer, in the part of the claim language that the page can test, and typesets it.
// Its trees are those of evaluate.js, with the operators E, P, Var and Cov, and "constant" for pi and e.
const answers = (() => {
  const RELATIONS = { "<=": "le", ">=": "ge", "!=": "ne", "==": "eq", "<": "lt", ">": "gt", "=": "eq" };
  const SIGNS = { le: "≤", ge: "≥", ne: "≠", eq: "=", lt: "&lt;", gt: "&gt;" };
  const TYPED = { "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "²": "^2", "³": "^3", "π": "pi", "**": "^" };
  const ALIASES = { ln: "log", Abs: "abs", Min: "min", Max: "max", LambertW: "lambertw", ceil: "ceiling" };
  const OF_ONE = "sqrt exp log sin cos tan asin acos atan sinh cosh tanh erf erfc gamma factorial lambertw floor ceiling sign abs".split(" ");
  const CONSTANTS = { pi: Math.PI, e: Math.E, E: Math.E };
  const isStatement = (tree) => Array.isArray(tree) && (Object.hasOwn(SIGNS, tree[0]) || ["and", "or", "not"].includes(tree[0]));

  class Unreadable extends Error {}

  // The answer with signs and Greek letters as a terminal would have them. `letters` maps those to names.
  const spelt = (text, letters) => text.replace(/\*\*|[^\x20-\x7e]/gu, (sign) => TYPED[sign] ?? letters[sign] ?? sign).trim();

  function read(text, names) {
    const tokens = text.match(/(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[A-Za-z]\w*|[<>!=]=|\S/gu) ?? [];
    let at = 0;
    const take = (...wanted) => (wanted.includes(tokens[at]) ? tokens[at++] : null);
    const fail = (message) => { throw new Unreadable(message); };
    const expect = (token) => take(token) ?? stuck(`“${token}” is missing`);
    const stuck = (atEnd) => fail(at < tokens.length ? `“${tokens[at]}” is not expected here${/^[\w(]/.test(tokens[at]) ? "; write a product with *" : ""}` : atEnd);
    const number = (tree) => (isStatement(tree) ? fail("a relation stands where a number is needed") : tree);
    const statement = (tree) => (isStatement(tree) ? tree : fail("a number stands where a relation is needed"));

    function joined(op, part) {
      const parts = [part()];
      while (take(op)) parts.push(part());
      return parts.length > 1 ? [op, ...parts.map(statement)] : parts[0];
    }
    const either = () => joined("or", () => joined("and", relation));

    function relation() {
      if (take("not")) return ["not", statement(relation())];
      let left = sum();
      const links = [];
      for (let sign; (sign = take(...Object.keys(RELATIONS))); ) links.push([RELATIONS[sign], number(left), number((left = sum()))]);
      return links.length > 1 ? ["and", ...links] : links[0] ?? left;
    }

    function infix(ops, part) {
      let tree = part();
      for (let sign; (sign = take(...Object.keys(ops))); ) tree = [ops[sign], number(tree), number(part())];
      return tree;
    }
    const sum = () => infix({ "+": "add", "-": "sub" }, () => infix({ "*": "mul", "/": "div" }, signed));

    function signed() {
      if (take("-")) return ["neg", number(signed())];
      if (take("+")) return number(signed());
      let base = atom();
      if (take("!")) base = ["factorial", number(base)];
      return take("^") ? ["pow", number(base), number(signed())] : base;
    }

    function applied(name, args) {
      const op = ALIASES[name] ?? name, count = (n) => args.length === n || fail(`${name} takes ${n === 1 ? "one argument" : "two arguments"}`);
      if (name === "P") return count(1) && ["P", statement(args[0])];
      if (OF_ONE.includes(op) || ["E", "Var"].includes(op)) count(1);
      else if (["binomial", "Cov"].includes(op)) count(2);
      else if (op !== "min" && op !== "max") fail(`the page does not know the function ${name}; the command may`);
      return [op, ...args.map(number)];
    }

    function atom() {
      if (take("(")) return [either(), expect(")")][0];
      if (take("|")) return ["abs", number([sum(), expect("|")][0])];
      const token = tokens[at] ?? "";
      if (!/^(\.?\d|[A-Za-z])/.test(token)) stuck("the answer ends too soon");
      at++;
      if (/^[\d.]/.test(token)) return Number(token);
      if (names.includes(token)) return token;
      const opening = take("(", "[");
      if (opening) {
        const args = [either()];
        while (take(",")) args.push(either());
        expect(opening === "(" ? ")" : "]");
        return applied(token, args);
      }
      if (Object.hasOwn(CONSTANTS, token)) return ["constant", token];
      return fail(`the answer cannot use ${token}: ${names.length ? `use only ${names.join(", ")}` : "give a number"}`);
    }

    const tree = either();
    return at < tokens.length ? stuck() : tree;
  }

  // A tree for evaluate.js. A random variable X is X#0, X#1, ... at the outcomes, which have the `weights`.
  function grounded(tree, random, weights, outcome = null) {
    if (!Array.isArray(tree)) {
      if (random.includes(tree) && outcome === null) throw new Unreadable("a random variable can stand only inside E, Var or P");
      return random.includes(tree) ? `${tree}#${outcome}` : tree;
    }
    const [op, ...args] = tree, again = (other, at = outcome) => grounded(other, random, weights, at);
    const centred = (value) => ["sub", value, ["E", value]];
    if (op === "constant") return CONSTANTS[args[0]];
    if (op === "Var" || op === "Cov") return again(["E", ["mul", centred(args[0]), centred(args.at(-1))]]);
    if (op === "E" || op === "P") return ["add", ...(weights.length ? weights : [1]).map((weight, at) => ["mul", weight, again(args[0], at)])];
    return [op, ...args.map((arg) => again(arg))];
  }

  const LEVELS = { or: 0, and: 1, not: 2, ...Object.fromEntries(Object.keys(SIGNS).map((op) => [op, 2])), add: 3, sub: 3, neg: 3, mul: 4, div: 5, pow: 5, factorial: 5 };

  // `symbols` has the MathML of each variable.
  function typeset(tree, symbols, least = 0) {
    if (!Array.isArray(tree)) return typeof tree === "number" ? `<mn>${tree}</mn>` : symbols[tree];
    const [op, ...args] = tree, level = LEVELS[op] ?? 6, part = (place, needs = 0) => typeset(args[place], symbols, needs);
    const row = (...parts) => `<mrow>${parts.join("")}</mrow>`, sign = (text) => `<mo>${text}</mo>`;
    const fenced = (inner, [open, close] = "()") => row(sign(open), inner, sign(close));
    const listed = (between, needs) => args.map((_, place) => part(place, needs)).join(between);
    const forms = {
      constant: () => `<mi>${args[0] === "pi" ? "π" : "e"}</mi>`,
      add: () => part(0, 3) + sign("+") + part(1, 4),
      sub: () => part(0, 3) + sign("−") + part(1, 4),
      neg: () => sign("−") + part(0, 4),
      mul: () => part(0, args[0][0] === "neg" ? 3 : 4) + sign("·") + part(1, 5),
      div: () => `<mfrac>${row(part(0))}${row(part(1))}</mfrac>`,
      pow: () => `<msup>${row(part(0, 6))}${row(part(1))}</msup>`,
      sqrt: () => `<msqrt>${part(0)}</msqrt>`,
      factorial: () => part(0, 6) + sign("!"),
      abs: () => fenced(part(0), "||"),
      not: () => `<mtext>not&nbsp;</mtext>${part(0, 3)}`,
    };
    let inner;
    if (Object.hasOwn(forms, op)) inner = forms[op]();
    else if (Object.hasOwn(SIGNS, op)) inner = listed(sign(SIGNS[op]), 3);
    else if (level < 2) inner = listed(`<mtext>&nbsp;${op}&nbsp;</mtext>`, level + 1);
    else inner = `<mi mathvariant=normal>${op}</mi>${fenced(listed(sign(","), 0), /^[A-Z]/.test(op) ? "[]" : "()")}`;
    return level < least ? fenced(inner) : row(inner);
  }

  return { Unreadable, spelt, read, grounded, typeset, isStatement };
})();
