// A list of any length, of which only the stretches near the view are in the document.

const STRETCH = 50;

class WindowedList {
  /** `rowHeight` is a guess, which holds for a stretch until it has been shown. */
  constructor(scroller, rowHeight) {
    Object.assign(this, { scroller, rowHeight });
    const follow = (entries) => {
      for (const { target, isIntersecting } of entries.filter((entry) => entry.target.isConnected)) {
        if (isIntersecting) this.open(target);
        else this.close(target);
      }
    };
    this.observer = new IntersectionObserver(follow, { root: scroller, rootMargin: "600px 0px" });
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

  open(stretch) {
    if (stretch.firstChild) return;
    fill(stretch, this.items.slice(stretch.start, stretch.start + STRETCH).map(this.render));
    stretch.style.height = "";
  }

  close(stretch) {
    if (stretch.offsetHeight) stretch.style.height = `${stretch.offsetHeight}px`;
    fill(stretch);
  }

  /** Scroll to an item, and return its element. `block` is as for `scrollIntoView`. */
  reveal(at, block) {
    const place = Math.floor(at / STRETCH);
    // The neighbours take their true heights now, so that the item stays where it is put.
    for (const stretch of this.stretches.slice(Math.max(place - 1, 0), place + 2)) this.open(stretch);
    const row = this.stretches[place].children[at % STRETCH];
    row.scrollIntoView({ block });
    return row;
  }
}
