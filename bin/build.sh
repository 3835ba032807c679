# What the scripts beside it share. They set pipefail, and root to the checkout, and then read this.

distribution=$root/karaf-distribution/target/assembly/etc/startup.properties

fail() {
  echo "$1" >&2
  exit 1
}

# Whether a product is missing, or older than a source in the given folders.
is_stale() {
  local product=$1
  shift
  [[ -z ${BELFRY_NO_BUILD-} ]] || return 1
  [[ ! -f $product ]] || [[ -n $(cd "$root" && find "$@" \
    \( -name target -o -name test -o -name itests -o -name benchmarks -o -name starter -o -name '.?*' \) -prune -o \
    \( -path '*/src/main/*' -o -name pom.xml -o -name bnd.bnd \) -newer "$product" -print -quit) ]]
}

# Turns Maven's output into a line for each module that it begins.
show_modules() {
  local line pattern='^\[INFO] Building (Belfry.*) [0-9][^ ]* +\[([0-9]+/[0-9]+)]$'
  while IFS= read -r line; do
    if [[ $line =~ $pattern ]]; then
      printf '%7s  %s\n' "${BASH_REMATCH[2]}" "${BASH_REMATCH[1]}"
    fi
  done
}


# Builds modules and what they need, with no checks, tests or archives, unless build_option asks for one.
# The further arguments name the products.
build() {
  local modules=$1 log
  shift
  command -v mvn >/dev/null || fail "Belfry has to be built first, and mvn is not on the PATH. Install Maven."
  echo "Building Belfry. The first build also downloads its libraries..." >&2
  log=$(mktemp)
  if ! (cd "$root" && mvn --batch-mode --no-transfer-progress -Dunchecked -Plean ${build_option-} --also-make --projects "$modules" package) \
    </dev/null 2>&1 | tee "$log" | show_modules >&2; then
    tail -n 40 "$log" >&2
    fail "The build failed. All of its output is in $log"
  fi
  rm "$log"
  # A jar that comes out the same keeps its date.
  touch "$@"
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "$java was not found. Install JDK 17 or 21, or set JAVA_HOME."

# Java reads arguments and file names in the locale's encoding.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8
