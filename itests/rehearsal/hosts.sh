# Three hosts with the manual's addresses. Each is a network namespace and a folder, and a fourth namespace joins them.

namespace=belfry-rehearsal-$$
namespaces=()

open_hosts() {
  local host
  site=$work/$1
  add_namespace hub
  ip -n "$namespace-hub" link add name br0 up type bridge
  for host in 1 2 3; do
    add_namespace "$host"
    ip -n "$namespace-hub" link add name "port$host" up master br0 type veth peer name eth0 netns "$namespace-$host"
    ip -n "$namespace-$host" address add "10.0.0.$host/24" dev eth0
    ip -n "$namespace-$host" link set dev eth0 up
    ip -n "$namespace-$host" link set dev lo up
    mkdir -p "$(home_of "$host")"
  done
  chmod a+x "$work"
  chown -R nobody "$site"
}

add_namespace() {
  ip netns add "$namespace-$1"
  namespaces+=("$namespace-$1")
}

close_hosts() {
  local name
  for name in "${namespaces[@]}"; do
    ip netns pids "$name" | xargs --no-run-if-empty kill -KILL 2>/dev/null || true
    ip netns delete "$name"
  done
  namespaces=()
}

home_of() {
  echo "$site/10.0.0.$1/home folder"
}

# give HOST FILE [NAME]: copies a file into the host's home folder.
give() {
  install -o nobody -m 644 "$2" "$(home_of "$1")/${3:-${2##*/}}"
}

# on HOST SCRIPT: runs it there, as a user whose local Maven repository is empty.
on() {
  ip netns exec "$namespace-$1" setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups \
    env --ignore-environment --chdir "$(home_of "$1")" \
    PATH="$PATH" ${JAVA_HOME:+"JAVA_HOME=$JAVA_HOME"} LC_ALL=C.UTF-8 HOME="$(home_of "$1")" member="node-$1" \
    JAVA_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.home=.." \
    timeout 300 bash -ec 'scp() { cp "$1" "$2" "../../${3%%:*}/home folder/${3#*:}"; }; eval "$1"' bash "$2"
}

# console HOST COMMANDS: runs each line in one login, and fails if one does.
console() {
  on "$1" 'belfry/bin/client -b' <<<"$2"
}
