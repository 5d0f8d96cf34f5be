# Takes the runtime's environment variables from the manual's tables, in place of a --help. Use it
# before ../help.awk.

function plain(markdown) {
  gsub(/\]\([^)]*\)/, "", markdown)
  gsub(/[`[]|^ +| +$/, "", markdown)
  return markdown
}

/^\| `GPUCC_/ {
  split($0, cell, "|")
  add_entry("option", plain(cell[2]), plain(cell[3]))
}

{ next }
