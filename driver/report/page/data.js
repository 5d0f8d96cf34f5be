// Unpacks the page's blocks of data. Each is JSON, compressed by zlib, in base64.
//
// index       files: [{name, text}]
//             kernels: [{name, location: [file, line]}]
//             targets: [{backend, processor, macro, portable, variants, omissions}], where
//               portable is the number of the block with the target's portable IR,
//               variants is [{kernel, name, symbol, processor, facts}], once for each image, and
//               omissions is [{kernel, reason, location}]
// portable-N  files, places, ir
// target-N    files, places, ir, assembly
//
// A place is [file, line, caller]: an index into `files`, and one into `places`, or 0, for the call
// that it was inlined at. A listing has {name, definitions, text, places, isApproximate} for each
// function, with one of `places` for each line of `text`.

const unpacked = new Map();

async function inflate(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = characters.charCodeAt(i);
  }
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function unpack(name) {
  if (!unpacked.has(name)) {
    unpacked.set(name, inflate(document.getElementById(name).textContent));
  }
  return unpacked.get(name);
}

// A source line, as the compiler names it.
function keyOf(file, line) {
  return `${file}:${line}`;
}

// The source lines of a place, from the innermost to the outermost call.
function keysOf(block, number) {
  const keys = [];
  for (let place = block.places[number]; place; place = block.places[place[2]]) {
    keys.push(keyOf(block.files[place[0]], place[1]));
  }
  return keys;
}

// A listing may be several modules, each with its own definitions and its own copy of a function.
// Gives each function the definitions of its module by name, and the functions by theirs.
function indexListing(listing) {
  if (!listing.byName) {
    listing.byName = new Map();
    let scope = new Map();
    for (const routine of listing) {
      if (routine.definitions) {
        const lines = routine.definitions.split("\n");
        scope = new Map(lines.map((text, order) => [text.trim().split(" = ")[0], { text, order }]));
      }
      routine.scope = scope;
      listing.byName.set(routine.name, [...(listing.byName.get(routine.name) ?? []), routine]);
    }
  }
  return listing.byName;
}

const REFERENCE = /[%@](?:"[^"\n]*"|[-\w$.]+)/g;

// IR puts an unusual name in quotes, with bytes such as \C3.
function nameOf(reference) {
  if (reference[1] !== '"') {
    return reference.slice(1);
  }
  const name = reference.slice(2, -1);
  try {
    return decodeURIComponent(name.replaceAll("%", "%25").replaceAll("\\", "%"));
  } catch {
    return name;
  }
}

// The definitions that some texts use, directly or not.
function definitionsUsed(texts, scope) {
  const used = new Set();
  const waiting = [...texts];
  while (waiting.length > 0) {
    for (const reference of waiting.pop().match(REFERENCE) ?? []) {
      const definition = scope.get(reference);
      if (definition && !used.has(definition)) {
        used.add(definition);
        waiting.push(definition.text);
      }
    }
  }
  return [...used].sort((a, b) => a.order - b.order).map((definition) => definition.text);
}

// A function's name, and those of all that it reaches in IR.
function namesReached(ir, name) {
  const routines = indexListing(ir);
  const names = new Set(routines.has(name) ? [name] : []);
  for (const reached of names) {
    for (const reference of routines.get(reached)[0].text.match(REFERENCE)) {
      if (reference[0] === "@" && routines.has(nameOf(reference))) {
        names.add(nameOf(reference));
      }
    }
  }
  return [...names];
}

// The functions of those names, from the module of the first.
function routinesNamed(listing, names) {
  const copies = names.map((name) => indexListing(listing).get(name)).filter(Boolean);
  return copies.map((all) => all.find((one) => one.scope === copies[0][0].scope) ?? all[0]);
}
