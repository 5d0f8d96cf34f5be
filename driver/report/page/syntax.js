// Colours C, IR and assembly, one line at a time. The name of a pattern's group is its class.

const C_WORDS =
  "auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|if|" +
  "inline|int|long|restrict|return|short|signed|sizeof|static|struct|switch|typedef|union|" +
  "unsigned|void|volatile|while|__\\w+__";
const STRING = String.raw`(?<string>"(?:[^"\\]|\\.)*")`;
const NUMBER = String.raw`(?<number>(?<![\w.%])\d[\w.]*)`;

function anyOf(...patterns) {
  return new RegExp(patterns.join("|"), "g");
}

const C_SYNTAX = anyOf(
  String.raw`(?<comment>//.*|/\*.*?(?:\*/|$)|^\s*\*(?:\s.*|/|$)(?<!;))`,
  STRING,
  String.raw`(?<keyword>^\s*#\s*\w+|\b(?:${C_WORDS})\b)`,
  NUMBER,
);

const CODE_SYNTAX = anyOf(
  String.raw`(?<comment>//.*|(?<=^|\s);.*)`,
  String.raw`(?<label>^[^\s:]+:|@[-\w$.]+|(?:\.L|\$L_)\w+)`,
  String.raw`(?<keyword>(?<=^\s*(?:%\S+ = |@!?%p\d+ )?)(?:tail )?[A-Za-z][\w.:]*)`,
  STRING,
  String.raw`(?<register>%[-\w$.]+|\b[vsaxwqd](?:\d+\b|\[\d+:\d+\]))`,
  NUMBER,
);

const MAX_COLOURED_LENGTH = 1000;

function colour(element, syntax) {
  const text = element.textContent;
  if (text.length > MAX_COLOURED_LENGTH) {
    return;
  }
  const pieces = [];
  let end = 0;
  for (const match of text.matchAll(syntax)) {
    const span = document.createElement("span");
    span.className = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    span.textContent = match[0];
    pieces.push(text.slice(end, match.index), span);
    end = match.index + match[0].length;
  }
  element.replaceChildren(...pieces, text.slice(end));
}
