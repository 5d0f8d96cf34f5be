// Makes the rows that a pane shows. A row has its `text`, the `keys` of its source lines, and the
// `label` in its margin. One that is the page's own has `isHeading`.

const LINE_DIRECTIVE = /^\s*#\s*(?:line\s+)?(\d+)(?:\s+"((?:[^"\\]|\\.)*)")?/;

function headingRow(text) {
  return { text, keys: [], label: "", isHeading: true };
}

// After #line the compiler names lines as the directive says.
function rowsOfFile(file) {
  const lines = file.text.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);
  if (lines.at(-1) === "") {
    lines.pop();
  }
  let name = file.name;
  let offset = 1;
  return lines.map((text, index) => {
    const row = { text, keys: [keyOf(name, index + offset)], label: `${index + 1}`, file };
    const directive = LINE_DIRECTIVE.exec(text);
    if (directive) {
      offset = Number(directive[1]) - index - 1;
      name = directive[2]?.replace(/\\(.)/g, "$1") ?? name;
    }
    return row;
  });
}

class Sources {
  constructor(files) {
    this.files = files;
    this.rowsByKey = new Map();
    for (const file of files) {
      file.rows = rowsOfFile(file);
      file.rows.forEach((row) => this.rowsByKey.set(row.keys[0], row));
    }
    // A directive that the compiler has skipped, or whose file it knows by another name, leaves
    // lines their own numbers.
    for (const file of files) {
      for (const row of file.rows) {
        const key = keyOf(file.name, row.label);
        if (!this.rowsByKey.has(key)) {
          this.rowsByKey.set(key, row);
        }
      }
    }
  }

  // The keys by which the source's own rows know those lines. A line that is in no file is dropped.
  resolve(keys) {
    return keys.flatMap((key) => this.rowsByKey.get(key)?.keys ?? []);
  }

  // The files that have any of those lines, one after the other.
  rowsOfFilesWith(keys) {
    const wanted = new Set([...keys].map((key) => this.rowsByKey.get(key)?.file));
    const shown = this.files.filter((file) => wanted.has(file));
    return (shown.length > 0 ? shown : this.files.slice(0, 1)).flatMap((file) => [
      headingRow(file.name),
      ...file.rows,
    ]);
  }

  describe(key) {
    const row = this.rowsByKey.get(key);
    return row ? `${row.file.name}:${row.label}` : key;
  }
}

function rowsOfRoutine(sources, block, routine) {
  return routine.text.split("\n").map((text, index) => {
    const keys = sources.resolve(keysOf(block, routine.places[index]));
    return { text, keys, label: sources.rowsByKey.get(keys[0])?.label ?? "" };
  });
}

// A function, then those that it calls, and then what they use of the rest of their module.
function rowsOfRoutines(sources, block, routines) {
  const rows = routines.flatMap((routine, index) => [
    ...(index > 0 ? [headingRow(routine.name)] : []),
    ...rowsOfRoutine(sources, block, routine),
  ]);
  const texts = routines.map((routine) => routine.text);
  const definitions = definitionsUsed(texts, routines[0]?.scope);
  if (definitions.length === 0) {
    return rows;
  }
  const used = definitions.map((text) => ({ text, keys: [], label: "" }));
  return [...rows, headingRow("Definitions that this code uses"), ...used];
}
