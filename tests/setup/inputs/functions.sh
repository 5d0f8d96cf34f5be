# What the tests in tests/setup share.

# Usage: use_tree FOLDER
use_tree() {
  export PATH="$PWD/$1/bin:$PATH" PKG_CONFIG_PATH="$PWD/$1/lib/pkgconfig"
}

# Usage: link_tree BUILD FOLDER
# As good as an installed tree, and without the time that it takes to copy one.
link_tree() {
  mkdir "$2" && cp -RPl "$1/bin" "$1/include" "$1/lib" "$1/share" "$2" && use_tree "$2"
}

# Usage: outer_make ROOT BUILD ARGUMENT...
# The build folder must be spelt as it was when it was built.
outer_make() {
  make -s -C "$1" BUILD="$(realpath --relative-to="$1" "$2")" "${@:3}"
}

# Usage: objects_made FOLDER COMMAND...
# Prints the names of the objects in FOLDER that the command writes, on one line.
objects_made() {
  touch before
  "${@:2}" >log 2>&1 || { cat log >&2; return 1; }
  echo made: $(find "$1" -name '*.o' -newer before -printf '%f\n' | LC_ALL=C sort)
}
