// Cut a line of IR into tokens, for colour and to find its values. Any text gives tokens that add up to it.

const NAME = String.raw`(?:[-\w$.\\]+|"[^"]*")`;
const TOKEN_KINDS = [
  ["local", `%${NAME}`],
  ["global", `@${NAME}`],
  ["meta", `[!#]${NAME}`],
  ["string", `c?"[^"]*"`],
  ["type", String.raw`(?:i\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|label|token)\b`],
  ["type", String.raw`<(?:vscale x )?\d+ x (?:\w+\**|ptr addrspace\(\d+\))>`],
  ["type", String.raw`\[\d+ x \w+\**\]`],
  ["constant", String.raw`-?\d[\w.]*(?:[-+]\d+)?|(?:true|false|null|undef|poison|zeroinitializer)\b`],
  ["word", String.raw`[\w.]+`],
  ["", String.raw`\s+|[^]`],
];
const TOKEN = new RegExp(TOKEN_KINDS.map(([, pattern]) => `(${pattern})`).join("|"), "g");
const DEFINITION = new RegExp(`^(?:  (%${NAME}) *=|(${NAME}):$)`);

/** Pairs of a kind and a text. */
function tokenize(line) {
  return Array.from(line.matchAll(TOKEN), (match) => [TOKEN_KINDS[match.indexOf(match[0], 1) - 1][0], match[0]]);
}

function definedName(line) {
  const match = DEFINITION.exec(line);
  return match ? (match[1] ?? `%${match[2]}`) : "";
}

const isDebug = (line) => /^ {2}(?:#dbg_|(?:tail )?call void @llvm\.dbg\.)/.test(line);
const withoutMetadata = (line) => line.replace(/,? ![-\w.]+ !(?:\d+|\{\})(?=[^"]*$)/g, "");

/** The nodes of a line. Each name of a value in `version` carries its id. */
function colour(line, version) {
  const nodes = [];
  let needsOpcode = true;
  for (let [kind, text] of tokenize(line)) {
    const id = kind === "local" ? version?.named.get(text) : undefined;
    if (kind === "local" && version && id === undefined) kind = "type";
    if (kind === "word" && needsOpcode) {
      [kind, needsOpcode] = ["opcode", text.endsWith("tail")];
    }
    if (kind && kind !== "word") nodes.push(id === undefined ? element(`span.${kind}`, {}, text) : mention(text, id));
    else if (typeof nodes.at(-1) === "string") nodes.push(nodes.pop() + text);
    else nodes.push(text);
  }
  return nodes;
}

function mention(text, id) {
  const made = element("span.value", {}, text);
  made.dataset.id = id;
  return made;
}
