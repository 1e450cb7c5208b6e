// What the drawer says of the chosen value, of what was left, and of the proof.

const MOST_LINKS = 48;
const MOST_NOTES = 300;

/** A button that goes to a value or an instruction. It is struck out if that is not in the output. */
function link(view, id, version = view.versionWith(id)) {
  const label = version.name(id) || version.line(id).trim().split(" ")[0];
  const isDead = !view.past.versions.at(-1).has(id) && !view.past.descendants(id).size && version.name(id);
  const properties = { title: version.line(id).trim(), onclick: () => view.goTo(id, version) };
  return element(`button.link.${isDead ? "dead" : ""}`, properties, label);
}

function links(items, make) {
  const rest = items.length - MOST_LINKS;
  return [...items.slice(0, MOST_LINKS).map(make), rest > 0 && `and ${number(rest)} more`];
}

const FATES = { packed: "packed in", looped: "in a loop as", kept: "stays in", folded: "folded into" };

function targetLink(view, target) {
  return typeof target === "string" ? element("code.constant", {}, target) : link(view, target);
}

/** Where a lane went. `piece` is what a pass first made of it, which an earlier pass's view may still show. */
function fateLinks(view, fate, piece = null) {
  const chain = view.past.heirs(piece).filter((each) => each !== null);
  const inView = view.after !== view.past.versions.at(-1) ? chain.find((each) => view.after.has(each)) : undefined;
  const [kind, targets] = inView !== undefined ? ["split", [inView]] : (fate ?? ["split", chain.slice(-1)]);
  if (!targets.length) return [element("span.quiet", {}, fate ? "folded away, with all that used it" : "never emitted")];
  const words = FATES[kind] && element("span.quiet", {}, FATES[kind]);
  return [words, ...links(targets, (target) => targetLink(view, target))];
}

/** For the pass that took a value out. */
function endOf(past, id) {
  const kinds = new Set(past.fates[id]?.map((fate) => fate?.[0]));
  if (id in past.pieces) return "Split by";
  if (kinds.has("packed")) return "Packed by";
  if (kinds.has("looped")) return "Put in a loop by";
  return id in past.replaced ? "Replaced by" : kinds.has("folded") ? "Folded by" : "Removed by";
}

function valuePanel(view) {
  const problem = view.before.problem || view.after.problem;
  const warning = problem && element("p.warn", {}, `This function cannot be analysed: ${problem}`);
  if (!view.chosen) {
    return warning || element("p.quiet", {}, "Click a value, or use the arrow keys and Enter, to see its uses, lanes and bits.");
  }
  const { past, chosen } = view;
  const { id, version } = chosen;
  const facts = past.facts[version.facts[version.places.get(id)]];
  const [width, pieces] = past.split(id) ?? [0, []];
  const hasPicture = facts?.length > 1;
  const fates = past.fates[id];
  const inPicture = hasPicture && fates && (facts[1] > 1 || width > 0);
  const users = version.users(id);
  const born = past.versions.find((each) => each.has(id));
  const died = past.versions.find((each) => each.stage > born.stage && !each.has(id));
  const origin = past.origins[id];
  const lane = past.laneOf(id);
  const term = (name, ...what) => [element("dt", {}, name), element("dd", {}, what)];
  const pass = (each) => element("code", {}, index.stages[each.stage]);
  const heir = pieces.length ? null : past.replaced[id];
  const terms = [
    version.name(id) && term(plural(users.length, "use"), links(users, (user) => link(view, user, version))),
    born.stage > 0 && term("Made by", pass(born)),
    origin !== undefined && term(lane >= 0 ? `Lane ${lane} of` : "Made for", link(view, origin)),
    died && term(endOf(past, id), pass(died)),
    !inPicture && (fates?.[0] || id in past.replaced) && term("Became", fateLinks(view, fates?.[0], heir)),
    past.notes.filter((note) => note.id === id).map((note) => term("Left", note.reason)).flat(),
  ];
  const beside = (at) => inPicture && ["→", ...fateLinks(view, fates[at], width ? pieces[Math.floor(at / width)] : heir)];
  const title = [
    element("b", {}, version.name(id) || version.line(id).trim().split(" ")[0]),
    facts && element("span.type", {}, facts[0]),
  ];
  return element(
    "div.inspector",
    {},
    element(
      "div.about",
      {},
      element("h3", {}, title),
      element("p.quiet", {}, version.stage ? `After ${index.stages[version.stage]}` : "In the input"),
      element("dl", {}, terms.flat()),
    ),
    hasPicture && element("div", {}, bitPicture(facts, beside), bitLegend()),
    warning,
  );
}

function notesPanel(view) {
  const { notes } = view.past;
  const listed = notes.filter((note, at) => at < MOST_NOTES || note === view.note);
  const rows = listed.map((note, at) => {
    const isPlaced = note.id !== null;
    return element(
      `tr.${isPlaced ? "placed" : ""}`,
      { onclick: () => isPlaced && view.goToNote(note), ariaCurrent: String(note === view.note) },
      element("td", {}, element(`span.badge.${note.left ? "warn" : ""}`, {}, note.left ? "left" : note.pass)),
      element("td", {}, isPlaced ? element("button", { name: `note ${at}` }, note.reason) : note.reason),
      element("td.wide", {}, element("code.name", { title: note.instruction }, colour(note.instruction))),
    );
  });
  const rest = notes.length - listed.length;
  const more = rest > 0 && element("p.quiet", {}, `And ${number(rest)} more, which are marked in the code.`);
  return [element("table.notes", {}, rows), more];
}

const VERDICTS = {
  proved: "The output refines the input, for all arguments and all memory.",
  unchanged: "The function is the same before and after, so there is no rewrite to prove.",
  bounded: "The output refines the input, in the executions that stay within a loop bound.",
  wrong: "The output does not refine the input.",
  undecided: "The prover could neither prove the rewrite nor find it wrong.",
};

function verdictPanel(view) {
  const { status, verdict } = view.past;
  return [
    element("p", {}, element(`span.badge.${status}`, {}, status), " ", VERDICTS[status]),
    verdict.reason && verdict.reason !== status && element("p.quiet", {}, verdict.reason),
    verdict.example && element("pre", {}, verdict.example),
  ];
}
