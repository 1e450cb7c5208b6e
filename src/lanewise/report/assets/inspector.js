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

/** A target as it is on the right of the view, or else as it ends. */
function targetLink(view, target) {
  const chain = view.past.heirs(target);
  const shown = chain.find((each) => view.after.has(each)) ?? chain.findLast((each) => each !== null) ?? null;
  if (shown === null) return element("span.quiet", {}, "never emitted");
  return typeof shown === "string" ? element("code.constant", {}, shown) : link(view, shown);
}

function valuePanel(view) {
  const problem = view.before.problem || view.after.problem;
  const warning = problem && element("p.warn", {}, `This function cannot be analysed: ${problem}`);
  if (!view.chosen) {
    return warning || element("p.quiet", {}, "Click a value to see its uses, the lanes it became, and its bits.");
  }
  const { past, chosen } = view;
  const { id, version } = chosen;
  const facts = past.facts[version.facts[version.places.get(id)]];
  const [width, pieces] = past.split(id) ?? [0, []];
  const hasPicture = facts?.length > 1;
  const inPicture = hasPicture && width > 0;
  const users = version.users(id);
  const born = past.versions.find((each) => each.has(id));
  const died = past.versions.find((each) => each.stage > born.stage && !each.has(id));
  const origin = past.origins[id];
  const lane = past.laneOf(id);
  const term = (name, ...what) => [element("dt", {}, name), element("dd", {}, what)];
  const pass = (each) => element("code", {}, index.stages[each.stage]);
  const fate = id in past.pieces ? "Split by" : id in past.replaced ? "Replaced by" : "Removed by";
  const terms = [
    version.name(id) && term(plural(users.length, "use"), links(users, (user) => link(view, user, version))),
    born.stage > 0 && term("Made by", pass(born)),
    origin !== undefined && term(lane >= 0 ? `Lane ${lane} of` : "Made for", link(view, origin)),
    died && term(fate, pass(died)),
    !pieces.length && id in past.replaced && term("Became", targetLink(view, past.replaced[id])),
    pieces.length > 0 && !inPicture && term("Became", links(pieces, (piece) => targetLink(view, piece))),
    past.notes.filter((note) => note.id === id).map((note) => term("Left", note.reason)).flat(),
  ];
  const beside = (at) => inPicture && ["→", targetLink(view, pieces[Math.floor(at / width)] ?? null)];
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
  const rows = notes.slice(0, MOST_NOTES).map((note) => {
    const isPlaced = note.id !== null;
    return element(
      `tr.${isPlaced ? "placed" : ""}`,
      { onclick: () => isPlaced && view.goTo(note.id, view.versionWith(note.id), "notes") },
      element("td", {}, element(`span.badge.${note.left ? "warn" : ""}`, {}, note.left ? "left" : note.pass)),
      element("td", {}, note.reason),
      element("td.wide", {}, element("code.name", { title: note.instruction }, colour(note.instruction))),
    );
  });
  const rest = notes.length - MOST_NOTES;
  const more = rest > 0 && element("p.quiet", {}, `And ${number(rest)} more, which are marked in the code.`);
  return [element("table.notes", {}, rows), more];
}

const VERDICTS = {
  proved: "The output refines the input, for all arguments and all memory.",
  bounded: "The output refines the input, in the executions that stay within a loop bound.",
  wrong: "The output does not refine the input.",
  undecided: "The prover could neither prove the rewrite nor find it wrong.",
};

function verdictPanel(view) {
  const { status, verdict } = view.past;
  return [
    element("p", {}, element(`span.badge.${status}`, {}, status), " ", VERDICTS[status]),
    verdict.reason && element("p.quiet", {}, verdict.reason),
    verdict.example && element("pre", {}, verdict.example),
  ];
}
