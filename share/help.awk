# Reads a program's --help, from which its manual page and its completion are made, and fills in a
# template. Use it before a script that defines generate(), which prints in place of @GENERATED@:
#
#   PROGRAM --help | awk -f help.awk -f SCRIPT -v program=PROGRAM -v template=FILE
#
# It leaves entries 1 to `entries`, each with a kind (usage, option or prose), a head and a text.

function add_entry(its_kind, its_head, its_text) {
  kind[++entries] = its_kind
  head[entries] = its_head
  text[entries] = its_text
}

function add_usage(line) {
  sub(/^(Usage:)? +/, "", line)
  if (match(line, /  +/)) {
    add_entry("usage", substr(line, 1, RSTART - 1), substr(line, RSTART + RLENGTH))
  } else {
    add_entry("usage", line, "")
  }
}

# A long option leaves only one space before its text, so the head is known by its form.
function add_option(line,    option, explanation) {
  match(line, /^  (-[^ ]+, )*-[^ ]+( [A-Z][^ a-z]+)?( |$)/)
  option = substr(line, 3, RLENGTH - 2)
  explanation = substr(line, RLENGTH + 1)
  sub(/ $/, "", option)
  sub(/^ +/, "", explanation)
  add_entry("option", option, explanation)
}

function continue_entry(line) {
  sub(/^ +/, "", line)
  text[entries] = text[entries] (text[entries] == "" ? "" : " ") line
}

function fill_in(    line) {
  while ((getline line <template) > 0) {
    gsub(/@PROGRAM@/, program, line)
    gsub(/@VERSION@/, version, line)
    if (line == "@GENERATED@") {
      generate()
    } else {
      print line
    }
  }
}

{
  if ($1 == "Usage:" || (/^ / && $1 == program)) {
    add_usage($0)
  } else if (/^  -/) {
    add_option($0)
  } else if (/^ / || (NF && !after_gap && kind[entries] == "prose")) {
    continue_entry($0)
  } else if (NF) {
    add_entry("prose", "", $0)
  }
  after_gap = !NF
}

END {
  if (!entries) {
    print "help.awk: " program " printed no help" >"/dev/stderr"
    exit 1
  }
  fill_in()
}
