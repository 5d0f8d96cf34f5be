# The part of a completion script that lists a program's options. See ../help.awk. `shell` is bash,
# zsh or fish, and `command` runs the program.

# Gives the words that an option takes. gpucc names them when it is given another.
function choices(name, joint,    ask, line, words) {
  if (program != "gpucc") {
    return ""
  }
  ask = command (name == "--target" ? " --list-targets" : " '" name joint "?' --version 2>&1")
  while ((ask | getline line) > 0) {
    if (name == "--target" && match(line, /^[a-z][^ \t]*/)) {
      words = words " " substr(line, 1, RLENGTH)
    } else if (sub(/.*; it takes /, "", line) && line ~ /^([^ ]+, )*[^ ]+$/) {
      gsub(/,/, "", line)
      words = " " line
    }
  }
  close(ask)
  return substr(words, 2)
}

function value_kind(value, words) {
  if (words != "") {
    return value == "LIST" ? "list" : "word"
  }
  return value ~ /^DIR/ ? "folder" : value ~ /^FILE/ ? "file" : value == "" ? "none" : "other"
}

function quoted(words) {
  gsub(/'/, "'\\''", words)
  return "'" words "'"
}

function print_for_bash(name, joint, takes, words) {
  print "    [" name "]=" quoted((joint == "" ? "joined" : joint == "=" ? "equals" : "apart") \
    " " takes (words == "" ? "" : " " words))
}

function print_for_zsh(name, joint, takes, words, value, help,    action) {
  gsub(/\[|\]|:/, "\\\\&", help)
  gsub(/:/, "\\:", words)
  action = takes == "file" ? "_files" : takes == "folder" ? "_files -/" : takes == "other" ? " " : \
    takes == "word" ? "(" words ")" : "_sequence compadd - " words
  if (takes != "none") {
    name = name (joint == "" ? "-" : joint == "=" ? "=" : "+")
  }
  print "  " quoted("*" name (help == "" ? "" : "[" help "]") \
    (takes == "none" ? "" : ":" tolower(value) ":" action)) " \\"
}

function print_for_fish(name, takes, words, help,    form, action) {
  form = name ~ /^--/ ? "-l " substr(name, 3) : (length(name) == 2 ? "-s " : "-o ") substr(name, 2)
  action = takes == "none" ? "" : takes == "file" ? " -r -F" : takes == "other" ? " -x" : \
    " -x -a " quoted(takes == "folder" ? "(__fish_complete_directories)" : takes == "word" ? \
    words : "(__fish_complete_list , \"string split \\\" \\\" \\\"" words "\\\"\")")
  print "complete -c " program " " form action (help == "" ? "" : " -d " quoted(help))
}

# `joint` is what stands between the name and the value: a space, an equals sign, or nothing.
function print_option(name, joint, value, help,    words, takes) {
  if (name in printed) {
    return
  }
  printed[name] = 1
  words = value == "" || joint == " " ? "" : choices(name, joint)
  takes = value_kind(value, words)
  if (shell == "bash") {
    print_for_bash(name, joint, takes, words)
  } else if (shell == "zsh") {
    print_for_zsh(name, joint, takes, words, value, help)
  } else {
    print_for_fish(name, takes, words, help)
  }
}

# In "-k, --kernel=LIST", both spellings take the value.
function print_spellings(spellings, help,    count, spelling, last, joint, value, i) {
  count = split(spellings, spelling, ", ")
  last = spelling[count]
  if (match(last, /[ =]/)) {
    joint = substr(last, RSTART, 1)
    value = substr(last, RSTART + 1)
    last = substr(last, 1, RSTART - 1)
  } else if (last ~ /^-[A-Z][A-Z][A-Z][A-Z]+$/) {
    value = substr(last, 3)
    last = substr(last, 1, 2)
  } else {
    joint = " "
  }
  for (i = 1; i < count; i++) {
    print_option(spelling[i], " ", value, help)
  }
  print_option(last, joint, value, help)
}

function print_options_of_usage(usage,    option) {
  while (match(usage, /[[ ]--?[a-z][-a-z]*(=[A-Z]+)?|[[ ]-[a-z] [A-Z]+/)) {
    option = substr(usage, RSTART + 1, RLENGTH - 1)
    usage = substr(usage, RSTART + RLENGTH)
    print_spellings(option, "")
  }
}

function generate(    i) {
  for (i = 1; i <= entries; i++) {
    if (kind[i] == "option") {
      print_spellings(head[i], text[i])
    }
  }
  for (i = 1; i <= entries; i++) {
    if (kind[i] == "usage") {
      print_options_of_usage(head[i])
    }
  }
  print_spellings("--help", "")
}
