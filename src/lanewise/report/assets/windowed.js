// A list of any length, of which only the stretches near the view are in the document.

const STRETCH = 50;
/** In pixels. It is more than the observer's margin, so that whatever comes within that is drawn. */
const NEAR = 700;

class WindowedList {
  /** `rowHeight` is a guess, which holds for a stretch until it has been shown. */
  constructor(scroller, rowHeight) {
    Object.assign(this, { scroller, rowHeight, items: [], stretches: [] });
    /** Called when rows have been drawn. */
    this.ondraw = () => {};
    this.observer = new IntersectionObserver(() => this.follow(), { root: scroller, rootMargin: "600px 0px" });
    // A stretch that was closed just outside the margin may come back without the observer seeing a change.
    scroller.addEventListener("scrollend", () => this.follow());
  }

  show(items, render, ...above) {
    Object.assign(this, { items, render, stretches: [] });
    this.observer.disconnect();
    for (let start = 0; start < items.length; start += STRETCH) {
      const stretch = element("div", { start });
      stretch.style.height = `${Math.min(STRETCH, items.length - start) * this.rowHeight}px`;
      this.stretches.push(stretch);
      this.observer.observe(stretch);
    }
    fill(this.scroller, above, this.stretches);
    if (items.length) this.open(this.stretches[0]);
  }

  /** Draw what is near the view now, since the observer's news may be older than the last scroll. */
  follow() {
    const { scroller } = this;
    if (!scroller.offsetHeight || !this.items.length) return;
    const isAtEnd = scroller.scrollTop > 0 && scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 2;
    const first = this.firstInView();
    const offset = this.offsetOf(first);
    // Lines that wrap make a stretch taller than its guess. That must not move what is in view, and it
    // changes which stretches are near.
    for (let rounds = 0; rounds < 4; rounds++) {
      const moved = isAtEnd ? scroller.scrollHeight : this.offsetOf(first) - offset;
      if (Math.abs(moved) >= 1) scroller.scrollTop += moved;
      if (!this.drawNear()) break;
    }
  }

  /** Returns whether anything changed. */
  drawNear() {
    const view = this.scroller.getBoundingClientRect();
    const stale = this.stretches.filter((stretch) => {
      const { top, bottom } = stretch.getBoundingClientRect();
      return (bottom >= view.top - NEAR && top <= view.bottom + NEAR) !== Boolean(stretch.firstChild);
    });
    for (const stretch of stale) {
      if (stretch.firstChild) this.close(stretch);
      else this.open(stretch);
    }
    return stale.length > 0;
  }

  open(stretch) {
    if (stretch.firstChild) return;
    fill(stretch, this.items.slice(stretch.start, stretch.start + STRETCH).map(this.render));
    stretch.style.height = "";
    this.ondraw();
  }

  close(stretch) {
    stretch.style.height = `${stretch.getBoundingClientRect().height}px`;
    fill(stretch);
  }

  /** The element of an item, if it is drawn. */
  drawn(at) {
    return this.stretches[Math.floor(at / STRETCH)]?.children[at % STRETCH];
  }

  /** Which item an element is a part of; -1 if none. */
  itemOf(part) {
    const stretch = this.stretches.find((each) => each.contains(part));
    const at = stretch ? [...stretch.children].findIndex((row) => row.contains(part)) : -1;
    return at < 0 ? -1 : stretch.start + at;
  }

  /** How far an item is below the top of the view. */
  offsetOf(at) {
    this.open(this.stretches[Math.floor(at / STRETCH)]);
    return this.drawn(at).getBoundingClientRect().top - this.scroller.getBoundingClientRect().top;
  }

  isInView(at) {
    const [box, view] = [this.drawn(at), this.scroller].map((each) => each?.getBoundingClientRect());
    return Boolean(box) && box.bottom > view.top + this.covered() && box.top < view.bottom;
  }

  /** The height of what stays above the rows. */
  covered() {
    return parseFloat(getComputedStyle(this.scroller).scrollPaddingTop) || 0;
  }

  /** The first item that reaches further than `depth` into the view. */
  firstInView(depth = this.covered()) {
    const edge = this.scroller.getBoundingClientRect().top + depth;
    const reaches = (each) => each.getBoundingClientRect().bottom > edge;
    const stretch = this.stretches.find(reaches) ?? this.stretches.at(-1);
    this.open(stretch);
    return stretch.start + [...stretch.children].findIndex((row) => reaches(row) || !row.nextSibling);
  }

  /** Scroll to an item, and return its element. `block` is as for `scrollIntoView`. */
  reveal(at, block) {
    const place = Math.floor(at / STRETCH);
    // The neighbours take their true heights now, so that the item stays where it is put.
    for (const stretch of this.stretches.slice(Math.max(place - 1, 0), place + 2)) this.open(stretch);
    this.drawn(at).scrollIntoView({ block });
    return this.drawn(at);
  }

  /** Scroll until an item is this far below the top of the view. */
  put(at, offset) {
    this.reveal(at, "start");
    this.scroller.scrollTop += this.offsetOf(at) - offset;
  }
}
