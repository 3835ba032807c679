# Reads steps from the manual, runs them, and checks what they print.

PROMPT='karaf@root()> '
PATIENCE_SECONDS=180

say() {
  printf '%2d:%02d  %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$1"
}

# step PAGE HEADING [N]: the first or Nth block of commands below a heading. Console lines keep their prompt.
step() {
  awk -v heading="## $2" -v wanted="${3:-1}" -v prompt="    $PROMPT" '
    /^## / { inside = $0 == heading }
    !inside { next }
    $0 == "```sh" { fenced = 1; block++; next }
    $0 == "```" { fenced = 0; next }
    { typed = index($0, prompt) == 1; block += typed && !before; before = typed }
    block == wanted && (fenced || typed) { print typed ? substr($0, 5) : $0; found = 1 }
    END { exit !found }' "$root/$1" || fail "$1 has no block ${3:-1} of commands below \"$2\"."
}

# follow HOST PAGE HEADING [N]
follow() {
  local host=$1 commands downloads
  shift
  commands=$(step "$@") || return
  downloads=$(home_of "$host")
  commands=${commands//\/path\/to\/belfry\/features\/target/${downloads// /%20}}
  commands=${commands//kar:uninstall NAME/kar:uninstall belfry-$version}
  if [[ $commands == "$PROMPT"* ]]; then
    console "$host" "${commands//"$PROMPT"/}"
  else
    on "$host" "$commands" </dev/null
  fi
}

# Shows a command's output only if it fails.
quietly() {
  "$@" >"$work/output" 2>&1 && return
  tail -n 40 "$work/output" >&2
  fail "This failed: $*"
}

# prints PATTERN COMMAND...: whether the command succeeds, with a line that matches.
prints() {
  local pattern=$1 output
  shift
  output=$("$@" 2>&1) && grep -Eq -- "$pattern" <<<"$output" && return
  printf '%s\nExpected success, and a line that matches: %s\n' "$output" "$pattern"
  return 1
}

eventually() {
  local deadline=$((SECONDS + PATIENCE_SECONDS))
  until "$@" >"$work/output" 2>&1; do
    if ((SECONDS > deadline)); then
      tail -n 40 "$work/output" >&2
      fail "This still failed after $PATIENCE_SECONDS s: $*"
    fi
    sleep 1
  done
}
