# The part of a manual page that says what --help says. See ../help.awk.

function roff(words) {
  gsub(/\\/, "\\e", words)
  gsub(/-/, "\\-", words)
  gsub(/'/, "\\(aq", words)
  return words ~ /^\./ ? "\\&" words : words
}

function capitals(word) {
  return word ~ /^(-|GPUCC_)/ ? roff(word) : "\\fI" word "\\fB"
}

# What the user types is bold, and what stands for a value is in italics.
function styled(words,    done) {
  # Capitals are typed as they are in -MF, in the -O of -OLEVEL, and in a variable's name.
  while (match(words, /-M[A-Z]+|-[A-Z]|GPUCC_[A-Z_]+|[A-Z]+/)) {
    done = done roff(substr(words, 1, RSTART - 1)) capitals(substr(words, RSTART, RLENGTH))
    words = substr(words, RSTART + RLENGTH)
  }
  return "\\fB" done roff(words) "\\fR"
}

# mandoc asks for lines of at most 80 bytes.
function print_text(words,    count, word, i, line) {
  count = split(words, word, " ")
  for (i = 1; i <= count; i++) {
    if (line != "" && length(roff(line " " word[i])) > 78) {
      print roff(line)
      line = ""
    }
    line = line (line == "" ? "" : " ") word[i]
  }
  if (line != "") {
    print roff(line)
  }
}

function print_synopsis(    i) {
  print ".SH SYNOPSIS\n.nf"
  for (i = 1; i <= entries; i++) {
    if (kind[i] == "usage") {
      print styled(head[i])
    }
  }
  print ".fi\n.SH DESCRIPTION"
}

function generate(    i, is_started) {
  if (kind[1] == "usage") {
    print_synopsis()
  }
  for (i = 1; i <= entries; i++) {
    if (kind[i] == "usage" && text[i] == "") {
      continue
    }
    if (kind[i] != "prose") {
      print ".TP\n" styled(head[i])
    } else if (is_started) {
      print ".PP"
    }
    print_text(text[i])
    is_started = 1
  }
}
