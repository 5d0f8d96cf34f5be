// Chooses what the panes show, and links their rows. The address's fragment holds the choice.

const HUE_COUNT = 6;
const APPROXIMATE =
  "With source lines, this code compiles a little differently. It is shown as it is in the " +
  "output, and its links are those of the most similar lines.";

const main = document.querySelector("main");
const menus = Object.fromEntries(
  ["kernel", "target", "variant"].map((name) => [name, document.getElementById(name)]),
);
const panes = {
  source: new Pane("source", "Source", C_SYNTAX, { onPoint, onHold }),
  portable: new Pane("portable", "Portable IR", CODE_SYNTAX, { onPoint, onHold }),
  ir: new Pane("ir", "Target IR", CODE_SYNTAX, { onPoint, onHold }),
  assembly: new Pane("assembly", "Assembly", CODE_SYNTAX, { onPoint, onHold }),
};
const allPanes = Object.values(panes);

let index, sources;
let shown = {}; // the kernel, and the block of its portable IR
let held = null; // a row, whose links stay while the pointer moves on
let pointed = null;
let latestChoice = 0;

// ---- Links ----

function link(row, origin) {
  const keys = row?.keys ?? [];
  for (const pane of allPanes) {
    pane.highlight(keys, pane === panes.source ? keys.slice(1) : []);
    if (pane !== origin) {
      pane.revealMatches();
    }
  }
  const chain = keys.map((key) => sources.describe(key));
  panes.source.part(".count").textContent = chain.join(", inlined at ");
}

function onPoint(pane, row) {
  if (!held && row !== pointed) {
    link(row, pane);
  }
  pointed = row;
}

function hasLine(kernel, key) {
  const { portable } = shown;
  return routinesNamed(portable.ir, namesReached(portable.ir, kernel.name)).some((routine) =>
    [...new Set(routine.places)].some((place) =>
      sources.resolve(keysOf(portable, place)).includes(key),
    ),
  );
}

// A source line of another kernel chooses that kernel.
function onHold(pane, row) {
  held = row;
  allPanes.forEach((each) => each.setCursor(row));
  link(row, pane);
  const key = row?.keys[0];
  if (pane === panes.source && key && panes.portable.matches.length === 0) {
    const owner = index.kernels.find(
      (kernel) => declarationOf(kernel) === key || hasLine(kernel, key),
    );
    if (owner && owner !== shown.kernel) {
      choose({ ...currentChoice(), kernel: owner.name }, { keepsSource: true });
    }
  }
}

// ---- What is shown ----

function declarationOf(kernel) {
  return sources.resolve([keyOf(...kernel.location)])[0];
}

function nameOfTarget(target) {
  return `${target.backend}:${target.processor}`;
}

// The last image of a variant knows most about it. One name may have code for several processors.
function variantsOf(target, kernel) {
  const all = (target?.variants ?? []).filter((variant) => variant.kernel === kernel?.name);
  const variants = [...new Map(all.map((variant) => [variant.symbol, variant])).values()];
  return variants.map((variant) => {
    const isFirst = variants.find((other) => other.name === variant.name) === variant;
    return { ...variant, name: isFirst ? variant.name : `${variant.name} (${variant.processor})` };
  });
}

// Selects the first of `wanted` that is there, and gives its index.
function fillMenu(menu, names, wanted, describe = (name) => name) {
  menu.replaceChildren(...names.map((name, i) => new Option(describe(name, i), name)));
  menu.selectedIndex = Math.max(names.indexOf(wanted.find((name) => names.includes(name))), 0);
  menu.disabled = names.length === 0;
  return menu.selectedIndex;
}

function fillMenus(choice) {
  const { kernels, targets } = index;
  const names = (items) => items.map((item) => item.name);
  const kernel = kernels[fillMenu(menus.kernel, names(kernels), [choice.kernel])];
  const describe = (name, i) => name + (variantsOf(targets[i], kernel).length ? "" : " (left out)");
  const target =
    targets[fillMenu(menus.target, targets.map(nameOfTarget), [choice.target], describe)];
  const variants = variantsOf(target, kernel);
  const variant = variants[fillMenu(menus.variant, names(variants), [choice.variant, "general"])];
  return { kernel, target, variant };
}

function currentChoice() {
  const chosen = Object.entries(menus).filter(([, menu]) => menu.value);
  return Object.fromEntries(chosen.map(([name, menu]) => [name, menu.value]));
}

function explainAbsence(kernel, target) {
  if (!kernel) {
    return "The source has no kernel.";
  }
  if (!target) {
    return "With --emit=portable, no target is built.";
  }
  const omission = target.omissions.find((one) => one.kernel === kernel.name);
  if (!omission) {
    return `The source has no kernel '${kernel.name}' when ${target.macro} is defined.`;
  }
  const place = sources.describe(keyOf(...omission.location));
  return `${place}: kernel '${kernel.name}' is left out for ${target.backend}: ${omission.reason}.`;
}

function viewOf(block, listing, symbol) {
  const routines = routinesNamed(block[listing], namesReached(block.ir, symbol));
  const notice = routines.some((routine) => routine.isApproximate) ? APPROXIMATE : "";
  return { rows: rowsOfRoutines(sources, block, routines), notice };
}

// Lines that follow each other in the source get different hues.
function chooseHues(sourceRows, keys) {
  const linked = sourceRows.filter((row) => keys.has(row.keys[0]));
  return new Map(linked.map((row, i) => [row.keys[0], i % HUE_COUNT]));
}

function showFacts(variant) {
  const facts = variant ? [variant.symbol, ...variant.facts] : [];
  const span = (textContent) => Object.assign(document.createElement("span"), { textContent });
  document.getElementById("facts").replaceChildren(...facts.map(span));
}

// The source stays where it is, and a line of it stays held, unless the kernel is another.
function showViews(views, kernel, keepsSource) {
  const keys = new Set(Object.values(views).flatMap(({ rows }) => rows.flatMap((row) => row.keys)));
  const declaration = kernel && declarationOf(kernel);
  const sourceRows = sources.rowsOfFilesWith([declaration, ...keys]);
  const hues = chooseHues(sourceRows, keys);
  const { source } = panes;
  const topRow = source.rows[Math.round(source.scroller.scrollTop / ROW_HEIGHT)];
  source.show(sourceRows, hues);
  for (const [name, { rows, notice }] of Object.entries(views)) {
    panes[name].show(rows, hues, notice);
  }
  if (keepsSource) {
    source.scroller.scrollTop = sourceRows.indexOf(topRow) * ROW_HEIGHT;
  } else {
    const start = source.indicesByKey.get(declaration)?.[0] ?? 0;
    source.scroller.scrollTop = (start - CONTEXT_ROWS) * ROW_HEIGHT;
  }
  held = keepsSource ? (sources.rowsByKey.get(held?.keys[0]) ?? null) : null;
  pointed = null;
  source.setCursor(held);
  link(held, null);
}

async function choose(choice, { keepsSource = false } = {}) {
  const turn = ++latestChoice;
  document.body.setAttribute("aria-busy", "true");
  const { kernel, target, variant } = fillMenus(choice);
  history.replaceState(null, "", `#${new URLSearchParams(currentChoice())}`);
  const [portable, code] = await Promise.all([
    unpack(`portable-${target?.portable ?? 0}`),
    variant && unpack(`target-${index.targets.indexOf(target)}`),
  ]);
  if (turn !== latestChoice) {
    return;
  }
  const absent = variant ? null : { rows: [], notice: explainAbsence(kernel, target) };
  const views = {
    portable: viewOf(portable, "ir", kernel?.name),
    ir: absent ?? viewOf(code, "ir", variant.symbol),
    assembly: absent ?? viewOf(code, "assembly", variant.symbol),
  };
  showFacts(variant);
  showViews(views, kernel, keepsSource || kernel === shown.kernel);
  shown = { kernel, portable };
  document.body.setAttribute("aria-busy", "false");
}

// ---- Controls ----

function addPane(pane) {
  main.append(pane.element);
  const label = document.getElementById("shown").appendChild(document.createElement("label"));
  pane.checkbox = Object.assign(document.createElement("input"), { type: "checkbox" });
  pane.checkbox.checked = true;
  label.append(pane.checkbox, pane.title);
  pane.checkbox.addEventListener("change", () => {
    pane.element.hidden = !pane.checkbox.checked;
    main.dataset.panes = main.querySelectorAll("section:not([hidden])").length;
    pane.revealMatches();
  });
}

// In a menu, letters and digits choose an item.
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) {
    return;
  }
  const key = event.key.toLowerCase();
  if (key === "escape") {
    onHold(null, null);
  } else if (key === "n" || key === "p") {
    allPanes.forEach((pane) => pane.showMatch(key === "n" ? 1 : -1));
  } else {
    allPanes[Number(key) - 1]?.checkbox.click();
  }
}

function chooseFromAddress() {
  return choose(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
}

async function start() {
  index = await unpack("index");
  sources = new Sources(index.files);
  document.title = `${index.files[0].name} – gpucc report`;
  allPanes.forEach(addPane);
  main.dataset.panes = allPanes.length;
  for (const menu of Object.values(menus)) {
    menu.addEventListener("change", () => choose(currentChoice()));
  }
  addEventListener("keydown", onKey);
  addEventListener("hashchange", chooseFromAddress);
  await chooseFromAddress();
}

addEventListener("unhandledrejection", (event) => {
  document.getElementById("facts").textContent = `The page cannot be shown: ${event.reason}`;
});
start();
