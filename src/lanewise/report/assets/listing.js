// One function: two of its versions side by side, and the drawer below them.

const PANELS = { value: valuePanel, structs: structsPanel, notes: notesPanel, verdict: verdictPanel };
const codeList = new WindowedList(byId("code"), 20);
const codeCursor = new Cursor(codeList, ".value");

class FunctionView {
  constructor(past) {
    this.past = past;
    /** The id of the chosen value, and the version in which it was chosen. */
    this.chosen = null;
    this.kin = new Set();
    /** The notes of each instruction, and the one that was last gone to. */
    this.notes = Map.groupBy(past.notes.filter((note) => note.id !== null), (note) => note.id);
    this.note = null;
    /** The ids of the unchanged lines that have been brought out of their folds. */
    this.unfolded = new Set();
    const isDoubted = past.verdict && FILTERS.Unproved(past);
    this.tab = past.status === "wrong" ? "verdict" : past.left ? "notes" : isDoubted ? "verdict" : "value";
  }

  /** Show one pass, or all of them if `stage` is 0, from the top. */
  show(stage) {
    const { past } = this;
    if (stage !== this.stage) this.unfolded = new Set();
    this.stage = stage;
    this.before = past.at(stage && stage - 1);
    this.after = past.at(stage || Infinity);
    if (this.chosen) {
      const { id, version } = this.chosen;
      const holder = [this.before, this.after].includes(version) ? version : this.versionWith(id);
      this.chosen = { id, version: holder };
    }
    this.drawHeading();
    this.drawDrawer();
    this.rows = align(past, this.before, this.after, byId("metadata").checked);
    byId("code").classList.toggle("single", this.before === this.after);
    this.drawRows();
    byId("code").scrollTop = 0;
  }

  /** All that is needed to come back to the view as it is. */
  save() {
    const { chosen, tab, note } = this;
    return { chosen, tab, note: this.past.notes.indexOf(note), unfolded: new Set(this.unfolded), place: placeOf(this) };
  }

  restore(stage, { chosen, tab, note, unfolded, place }) {
    Object.assign(this, { stage, tab, unfolded, note: this.past.notes[note] });
    this.mark(chosen?.id ?? null, chosen && this.past.at(chosen.version.stage));
    this.show(stage);
    returnTo(this, place, false);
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
      choice(index.stages[stage] || "All passes", stage === this.stage, () => navigate(past.place, stage), `pass ${stage}`),
    );
    refill(byId("steps"), steps, byId("code"));
  }

  drawRows() {
    const { before, after } = this;
    const isQuiet = (row) => row.same && before !== after && !this.notes.has(row.left);
    const folded = byId("fold").checked ? foldRows(this.rows, isQuiet) : this.rows;
    this.shown = folded.flatMap((row) => (row.folded?.some((each) => this.unfolded.has(each.left)) ? row.folded : [row]));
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
      return element("button.fold", { onclick: () => this.unfold(row.folded[0]), tabIndex: -1 }, label);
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
    const notes = (version === this.after || !this.after.has(id) ? this.notes.get(id) : null) ?? [];
    return element(
      `div.side.${row.same ? "" : isEdited ? "edited" : change}.${isLabel || row.text ? "flush" : ""}`,
      { version, lineId: id },
      isLabel ? [mention(line.slice(0, -1), id), ":"] : colour(line.trimStart(), version),
      notes.map((note) => element(`span.note.${note.left ? "warn" : ""}`, {}, note.reason)),
    );
  }

  /** Where a row is in the list, which starts with the header. */
  placeInList(row) {
    return this.shown.findIndex((each) => each === row || each.folded?.includes(row)) + 1;
  }

  /** Bring a row out of its fold, if it is in one. The lines above the fold stay where they are. */
  unfold(row) {
    const at = this.placeInList(row);
    if (!this.shown[at - 1]?.folded) return;
    const offset = codeList.offsetOf(at);
    this.unfolded.add(row.left);
    this.drawRows();
    codeList.put(at, offset);
    codeCursor.set(at, 0);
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

  mark(id, version) {
    this.chosen = id === null ? null : { id, version };
    this.kin = id === null ? new Set() : this.past.descendants(id);
  }

  choose(id, version, tab = "value") {
    this.mark(id, version);
    this.tab = tab;
    this.paint(byId("code"));
    this.drawDrawer();
  }

  /** Choose a value and bring it into view, which may take another pass. */
  goTo(id, version, tab = "value") {
    if (version !== this.before && version !== this.after) {
      navigate(this.past.place, version.stage, `&at=${id}&tab=${tab}`);
      return;
    }
    this.choose(id, version, tab);
    const isLeft = version === this.before && version !== this.after;
    const row = this.rows.find((each) => (isLeft ? each.left : each.right) === id);
    if (row) this.unfold(row);
    // An argument has no row of its own, and is in the header.
    const at = row ? this.placeInList(row) : 0;
    const values = [...codeList.reveal(at, "center").querySelectorAll(".value")];
    const isIt = (value) => Number(value.dataset.id) === id && value.closest(".side").version === version;
    codeCursor.set(at, Math.max(values.findIndex(isIt), 0));
  }

  goToNote(note) {
    this.note = note;
    if (note.id !== null) this.goTo(note.id, this.versionWith(note.id), "notes");
    else this.choose(null, null, "notes");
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
    if (this.tab && !tabs.includes(this.tab)) this.tab = "value";
    refill(byId("tabs"), tabs.map((tab) => choice(labels[tab], tab === this.tab, open(tab), tab)), byId("code"));
    const panel = byId("panel");
    const top = this.tab === "notes" && panel.dataset.tab === "notes" ? panel.scrollTop : 0;
    refill(panel, [this.tab && PANELS[this.tab](this)], byId("code"));
    [panel.dataset.tab, panel.scrollTop] = [this.tab, top];
    panel.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }
}
