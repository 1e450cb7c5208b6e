// One function: two of its versions side by side, and the drawer below them.

const PANELS = { value: valuePanel, structs: structsPanel, notes: notesPanel, verdict: verdictPanel };
const codeList = new WindowedList(byId("code"), 20);

class FunctionView {
  constructor(past) {
    this.past = past;
    /** The id of the chosen value, and the version in which it was chosen. */
    this.chosen = null;
    this.kin = new Set();
    this.notes = new Map(past.notes.filter((note) => note.id !== null).map((note) => [note.id, note]));
    const isDoubted = past.verdict && past.status !== "proved";
    this.tab = past.status === "wrong" ? "verdict" : past.left ? "notes" : isDoubted ? "verdict" : "value";
  }

  /** Show one pass, or all of them if `stage` is 0. */
  show(stage) {
    const { past } = this;
    this.stage = stage;
    this.before = past.at(stage && stage - 1);
    this.after = past.at(stage || Infinity);
    if (this.chosen) {
      const { id, version } = this.chosen;
      const holder = [this.before, this.after].includes(version) ? version : this.versionWith(id);
      this.chosen = { id, version: holder };
    }
    this.drawHeading();
    this.drawCode();
    this.drawDrawer();
    if (this.chosen) this.reveal(this.chosen.id);
  }

  /** One in view if there is one, and else the first. */
  versionWith(id) {
    return [this.after, this.before, ...this.past.versions].find((version) => version.has(id));
  }

  drawHeading() {
    const { past, before, after } = this;
    const change = (count, what) => {
      const was = before !== after && element("span.was", {}, `${number(before.counts[count])} → `);
      return element("span.figure", {}, was, element("b", {}, number(after.counts[count])), ` ${what}`);
    };
    fill(
      byId("heading"),
      element("h1.name", { title: past.ref }, past.label),
      past.status && element(`span.badge.${past.status}`, {}, past.status),
      past.left > 0 && element("span.badge.warn", {}, `${number(past.left)} left`),
      change("vectors", "vector operations"),
      change("instructions", "instructions"),
    );
    const stages = new Set([0, ...past.versions.map((version) => version.stage), this.stage]);
    const steps = [...stages].map((stage) =>
      choice(index.stages[stage] || "All passes", stage === this.stage, () => navigate(past.place, stage)),
    );
    fill(byId("steps"), steps);
  }

  drawCode() {
    const { past, before, after } = this;
    this.rows = align(past, before, after, byId("metadata").checked);
    const isQuiet = (row) => row.same && before !== after && !this.notes.has(row.left);
    this.shown = byId("fold").checked ? foldRows(this.rows, isQuiet) : this.rows;
    byId("code").classList.toggle("single", before === after);
    this.drawRows();
    byId("code").scrollTop = 0;
  }

  drawRows() {
    const { before, after } = this;
    const name = index.stages[this.stage];
    const titles = before === after ? ["Unchanged"] : name ? [`Before ${name}`, `After ${name}`] : ["Input", "Output"];
    const header = { text: (version) => version.header || "; not defined", same: before.header === after.header };
    const footer = { text: (version) => version.header && "}", same: true };
    codeList.show(
      [header, ...this.shown, footer],
      (row) => this.drawRow(row),
      element("div.row.titles", {}, titles.map((title) => element("div", {}, title))),
    );
  }

  drawRow(row) {
    if (row.folded) {
      const label = `⋯ ${plural(row.folded.length, "unchanged line")}`;
      return element("button.fold", { onclick: () => this.unfold(row) }, label);
    }
    const sides = [this.drawSide(row, this.before, row.left, "removed")];
    if (this.before !== this.after) sides.push(this.drawSide(row, this.after, row.right, "added"));
    const made = element("div.row", {}, sides);
    this.paint(made);
    return made;
  }

  drawSide(row, version, id, change) {
    const whole = row.text ? row.text(version) : version.line(id);
    if (whole === undefined) return element("div.side.blank");
    const line = byId("metadata").checked ? whole : withoutMetadata(whole);
    const isLabel = !row.text && line[0] !== " ";
    const isEdited = [this.before, this.after].every((each) => (row.text ? each.header : each.has(id)));
    const note = version === this.after && this.notes.get(id);
    return element(
      `div.side.${row.same ? "" : isEdited ? "edited" : change}.${isLabel || row.text ? "flush" : ""}`,
      { version, lineId: id },
      isLabel ? [mention(line.slice(0, -1), id), ":"] : colour(line.trimStart(), version),
      note && element(`span.note.${note.left ? "warn" : ""}`, {}, note.reason),
    );
  }

  unfold(fold) {
    const top = byId("code").scrollTop;
    const at = this.shown.indexOf(fold);
    const offset = codeList.reveal(at + 1, "nearest").getBoundingClientRect().top + byId("code").scrollTop - top;
    this.shown = this.shown.flatMap((row) => (row === fold ? fold.folded : [row]));
    this.drawRows();
    const moved = codeList.reveal(at + 1, "center").getBoundingClientRect().top - offset;
    byId("code").scrollTop += moved;
  }

  /** Mark the chosen value, the lines that use it, and what it became. */
  paint(root) {
    const chosen = this.chosen?.id;
    for (const side of root.querySelectorAll(".side")) {
      let isUser = false;
      for (const value of side.querySelectorAll(".value")) {
        const id = Number(value.dataset.id);
        value.classList.toggle("chosen", id === chosen);
        value.classList.toggle("kin", this.kin.has(id));
        isUser ||= id === chosen;
      }
      side.classList.toggle("involved", isUser || (side.lineId === chosen && chosen !== undefined));
    }
  }

  choose(id, version, tab = "value") {
    this.chosen = id === null ? null : { id, version };
    this.kin = id === null ? new Set() : this.past.descendants(id);
    this.tab = tab;
    this.paint(byId("code"));
    this.drawDrawer();
  }

  /** Choose a value and bring it into view, which may take another pass. */
  goTo(id, version, tab) {
    this.choose(id, version, tab);
    if (version === this.before || version === this.after) this.reveal(id);
    else navigate(this.past.place, version.stage);
  }

  reveal(id) {
    const holds = (row) => (this.chosen.version === this.before ? row.left : row.right) === id;
    const fold = this.shown.find((row) => row.folded?.some(holds));
    if (fold) this.unfold(fold);
    codeList.reveal(this.shown.findIndex(holds) + 1, "center");
  }

  drawDrawer() {
    const { past } = this;
    const counted = (label, items) => items.length > 0 && [label, element("span.count", {}, number(items.length))];
    const labels = {
      value: "Value",
      structs: counted("Struct layouts", past.structs),
      notes: counted("Left, and why", past.notes),
      verdict: past.verdict && "Verdict",
    };
    const open = (tab) => () => {
      this.tab = tab === this.tab ? "" : tab;
      this.drawDrawer();
    };
    const tabs = Object.keys(labels).filter((tab) => labels[tab]);
    fill(byId("tabs"), tabs.map((tab) => choice(labels[tab], tab === this.tab, open(tab), { name: tab })));
    fill(byId("panel"), this.tab && PANELS[this.tab](this));
  }
}
