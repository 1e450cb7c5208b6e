// The keyboard's place in a windowed list. The list itself keeps the focus, since its rows come and go.

class Cursor {
  /** `stops` selects the parts of a row that the left and right keys go to. */
  constructor(list, stops) {
    Object.assign(this, { list, stops, row: -1, column: 0 });
    const { scroller } = list;
    list.ondraw = () => this.paint();
    scroller.addEventListener("focusin", ({ target }) => {
      if (target !== scroller) scroller.focus({ preventScroll: true });
      else this.comeIntoView();
    });
    const follow = ({ target }) => {
      const row = list.itemOf(target);
      if (row >= 0) this.set(row, Math.max(this.stopsOf(list.drawn(row)).indexOf(target), 0));
    };
    scroller.addEventListener("click", follow, { capture: true });
    scroller.addEventListener("keydown", (event) => this.press(event));
  }

  stopsOf(row) {
    return this.stops ? [...row.querySelectorAll(this.stops)] : [];
  }

  /** The stop that it is at, or the row if that has none. */
  get target() {
    const row = this.list.drawn(this.row);
    const stops = row ? this.stopsOf(row) : [];
    return stops[Math.min(this.column, stops.length - 1)] ?? row;
  }

  set(row, column) {
    Object.assign(this, { row, column });
    this.paint();
  }

  paint() {
    const { scroller } = this.list;
    const [old, target, id] = [scroller.querySelector(".cursor"), this.target, `${scroller.id}-cursor`];
    old?.classList.remove("cursor");
    old?.removeAttribute("id");
    target?.classList.add("cursor");
    target?.setAttribute("id", id);
    scroller.setAttribute("aria-activedescendant", target ? id : "");
  }

  /** After a scroll by other means, the keys go on from what is in view. Returns whether it had to move. */
  comeIntoView() {
    const { list } = this;
    if (!list.items.length || list.isInView(this.row)) return false;
    const first = list.firstInView();
    this.set(Math.min(first + (list.offsetOf(first) < list.covered() - 10), list.items.length - 1), 0);
    return true;
  }

  press(event) {
    const { list } = this;
    const isJump = ["Home", "End", "PageUp", "PageDown"].includes(event.key);
    const isStep = /^(Arrow.*|Enter| )$/.test(event.key) && !(event.ctrlKey || event.metaKey);
    if (!(isJump || isStep) || event.altKey || !list.items.length) return;
    event.preventDefault();
    if (this.comeIntoView() && isStep) return;
    if (event.key === "Enter" || event.key === " ") this.target.click();
    else this.move(event.key);
  }

  move(key) {
    const { list, row } = this;
    const { scroller } = list;
    const last = list.items.length - 1;
    const lastColumn = Math.max(this.stopsOf(list.drawn(row)).length - 1, 0);
    const column = Math.min(this.column, lastColumn);
    if (key === "PageUp" || key === "PageDown") {
      const [offset, top, isUp] = [list.offsetOf(row), scroller.scrollTop, key === "PageUp"];
      scroller.scrollTop += (isUp ? -0.9 : 0.9) * (scroller.clientHeight - list.covered());
      const isAtEdge = scroller.scrollTop === top;
      list.follow();
      this.row = !isAtEdge ? list.firstInView(offset + 1) : isUp ? 0 : last;
    } else if (key === "ArrowLeft" || key === "ArrowRight") {
      this.column = key === "ArrowLeft" ? Math.max(column - 1, 0) : Math.min(column + 1, lastColumn);
    } else {
      this.row = { ArrowUp: Math.max(row - 1, 0), ArrowDown: Math.min(row + 1, last), Home: 0, End: last }[key];
    }
    list.reveal(this.row, "nearest");
    if (key === "Home" || key === "End") scroller.scrollTop = key === "Home" ? 0 : scroller.scrollHeight;
    this.paint();
  }
}
