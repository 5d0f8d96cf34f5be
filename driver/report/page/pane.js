// One column of rows. The browser lays out, and the pane colours, only the chunks that are in view.

const ROW_HEIGHT = 18; // as in page.css
const CHUNK_ROWS = 100;
const TAB_COLUMNS = 4;
const CONTEXT_ROWS = 3;

class Pane {
  // `onPoint` and `onHold` get the pane, and one of its rows or null.
  constructor(name, title, syntax, { onPoint, onHold }) {
    this.element = document.getElementById("pane").content.firstElementChild.cloneNode(true);
    this.element.id = name;
    this.title = title;
    this.onHold = onHold;
    this.scroller = this.part(".scroller");
    this.scroller.setAttribute("aria-label", title);
    this.part("h2").textContent = title;
    this.observer = new IntersectionObserver((entries) => this.colourChunks(entries, syntax), {
      root: this.scroller,
      rootMargin: "100%",
    });
    this.show([]);

    const rowAt = (event) => this.rows[event.target.closest(".row")?.index] ?? null;
    // Rows that scroll under a resting pointer are not pointed at.
    this.scroller.addEventListener("mousemove", (event) => onPoint(this, rowAt(event)));
    this.scroller.addEventListener("mouseleave", () => onPoint(this, null));
    this.scroller.addEventListener("click", (event) => {
      if (rowAt(event) && getSelection().isCollapsed) {
        onHold(this, rowAt(event) === this.rows[this.cursor] ? null : rowAt(event));
      }
    });
    this.scroller.addEventListener("keydown", (event) => this.moveCursor(event));
    this.part(".next").addEventListener("click", () => this.showMatch(1));
    this.part(".previous").addEventListener("click", () => this.showMatch(-1));
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  // `hues` has a number for each source line that has code.
  show(rows, hues, notice = "") {
    this.rows = rows;
    this.elements = rows.map((row, index) => this.createRow(row, index, hues));
    this.indicesByKey = new Map();
    rows.forEach((row, index) => {
      for (const key of new Set(row.keys)) {
        (this.indicesByKey.get(key) ?? this.indicesByKey.set(key, []).get(key)).push(index);
      }
    });
    this.marked = [];
    this.cursor = -1;
    this.part(".notice").textContent = notice;
    this.part(".notice").hidden = !notice;

    this.observer.disconnect();
    const container = this.part(".rows");
    container.replaceChildren();
    for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
      const chunk = container.appendChild(document.createElement("div"));
      chunk.className = "chunk";
      chunk.append(...this.elements.slice(start, start + CHUNK_ROWS));
      chunk.style.height = `${chunk.childElementCount * ROW_HEIGHT}px`;
      this.observer.observe(chunk);
    }
    const columns = (row) => row.text.replaceAll("\t", " ".repeat(TAB_COLUMNS)).length;
    const widest = rows.reduce((most, row) => Math.max(most, columns(row)), 0);
    container.style.setProperty("--columns", widest);
    this.scroller.scrollTo(0, 0);
    this.highlight([]);
  }

  createRow(row, index, hues) {
    const element = document.createElement("div");
    element.className = row.isHeading ? "row heading" : "row";
    element.setAttribute("role", "option");
    element.textContent = row.text;
    element.dataset.label = row.label;
    element.index = index;
    if (hues.has(row.keys[0])) {
      element.dataset.hue = hues.get(row.keys[0]);
    }
    return element;
  }

  colourChunks(entries, syntax) {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      this.observer.unobserve(target);
      target.querySelectorAll(".row:not(.heading)").forEach((row) => colour(row, syntax));
    }
  }

  // The rows of the first line match. Those inlined into it, and those of `callers`, are related.
  highlight([key], callers = []) {
    this.marked.forEach((index) => this.elements[index].classList.remove("match", "related"));
    this.matches = this.indicesByKey.get(key) ?? [];
    this.marked = [...this.matches, ...callers.flatMap((one) => this.indicesByKey.get(one) ?? [])];
    for (const index of this.marked) {
      this.elements[index].classList.add(this.rows[index].keys[0] === key ? "match" : "related");
    }
    this.shownMatch = this.matches[0];
    const count = this.matches.length;
    this.part(".count").textContent = key ? `${count || "no"} line${count === 1 ? "" : "s"}` : "";
    this.part(".next").hidden = this.part(".previous").hidden = count < 2;
  }

  isInView(index) {
    const top = index * ROW_HEIGHT - this.scroller.scrollTop;
    return top >= 0 && top + ROW_HEIGHT <= this.scroller.clientHeight;
  }

  scrollToRow(index) {
    if (!this.isInView(index)) {
      this.scroller.scrollTop = (index - CONTEXT_ROWS) * ROW_HEIGHT;
    }
  }

  revealMatches() {
    if (this.matches.length > 0) {
      this.shownMatch = this.matches.find((index) => this.isInView(index)) ?? this.matches[0];
      this.scrollToRow(this.shownMatch);
    }
  }

  // Goes to the next run of matches, or to the previous one, and starts again at the end.
  showMatch(step) {
    const starts = this.matches.filter((index, i) => this.matches[i - 1] !== index - 1);
    if (starts.length > 0) {
      const current = starts.findLastIndex((index) => index <= this.shownMatch);
      this.shownMatch = starts.at((current + step) % starts.length);
      this.scroller.scrollTop = (this.shownMatch - CONTEXT_ROWS) * ROW_HEIGHT;
    }
  }

  // A row that the pane does not have leaves it without a cursor.
  setCursor(row) {
    const id = `${this.element.id}-cursor`;
    this.elements[this.cursor]?.removeAttribute("aria-selected");
    this.elements[this.cursor]?.removeAttribute("id");
    this.cursor = this.rows.indexOf(row);
    this.elements[this.cursor]?.setAttribute("aria-selected", "true");
    this.elements[this.cursor]?.setAttribute("id", id);
    this.scroller.setAttribute("aria-activedescendant", this.cursor < 0 ? "" : id);
  }

  moveCursor(event) {
    const page = Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 1;
    const all = this.rows.length;
    const steps = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -all,
      End: all,
    };
    if (!(event.key in steps) || all === 0) {
      return;
    }
    event.preventDefault();
    // The first arrow only picks up what the pane is showing.
    const isFirst = this.cursor < 0;
    const start = this.shownMatch ?? Math.ceil(this.scroller.scrollTop / ROW_HEIGHT);
    const step = isFirst && event.key.startsWith("Arrow") ? 0 : steps[event.key];
    const index = Math.min(Math.max((isFirst ? start : this.cursor) + step, 0), all - 1);
    this.elements[index].scrollIntoView({ block: "nearest", inline: "nearest" });
    this.onHold(this, this.rows[index]);
  }
}
