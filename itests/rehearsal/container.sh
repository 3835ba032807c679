# Runs the image's layers as the chart's three pods. With no container engine, namespaces stand in for it, and the host for the base image.

rehearse_container() {
  local host
  say "The image and the chart"
  command -v helm >/dev/null || fail "This part needs helm on the PATH."
  open_hosts container
  quietly helm lint --strict "$root/operations/container/chart"
  helm template fabric "$root/operations/container/chart" >"$site/manifest.yaml"
  unpack_image
  make_secret
  make_files
  for host in 1 2 3; do
    addresses[host]=10.0.0.$host
    echo "${addresses[host]} fabric-$((host - 1)).fabric-members.default.svc.cluster.local"
  done >"$site/hosts"
  echo "127.0.0.1 localhost $HOSTNAME" >>"$site/hosts"
  start_pods 1 2 3
  quietly pod_console 1 'belfry:topic-create work; belfry:topic-bind work job; belfry:data-put config /kept true'
  publish_job 2
  quietly prints '^belfry_healthy.* 1' on 1 "curl --fail --silent --noproxy '*' --user prometheus:$password \
    --cacert belfry/fabric-keys/trust.pem --resolve fabric.default.svc:8443:10.0.0.2 https://fabric.default.svc:8443/belfry/metrics"
  if (in_pod 1 timeout 20 belfry) >"$work/output" 2>&1 || ! grep -q 'already runs' "$work/output"; then
    fail "A second node on one volume was not refused."
  fi
  say "  Three pods with keys from the secret are one cluster, and pass their probes"

  stop_pod 3
  eventually pod_console 1 'belfry:data-put config /meanwhile true'
  move_pod 3 10.0.0.13
  start_pods 3
  publish_job 3
  say "  SIGTERM stopped one cleanly, and it came back at another address"

  for host in 1 2 3; do
    kill -KILL "${pods[host]}"
    wait "${pods[host]}" 2>/dev/null || true
    move_pod "$host" "10.0.0.2$host"
  done
  start_pods 1 2 3
  quietly prints '"kept":true,"meanwhile":true' pod_console 3 'belfry:data-get --local config /'
  quietly prints '"visible":2,' pod_console 2 'belfry:topics --json'
  say "  All were killed and moved, and their volumes kept the tree and the topic"
  disown "${pods[@]}"
  close_hosts
}

unpack_image() {
  local layer
  quietly mvn --batch-mode --file "$root/operations/container/pom.xml" -Dbase.image=scratch
  mkdir "$site/"{layers,image}
  tar xf "$root/operations/container/target/belfry-image-$version.tar" -C "$site/layers"
  for layer in "$site"/layers/*.tar.gz; do
    tar --warning=no-unknown-keyword -xf "$layer" -C "$site/image"
  done
  entry_point=$(grep -Po '"Entrypoint":\["\K[^"]+' "$site/layers/config.json")
}

make_secret() {
  local commands
  give 1 "$archive"
  quietly follow 1 docs/how-to/hosts.md '1. Unpack'
  quietly follow 1 docs/how-to/hosts.md '2. Add a login, and start'
  eventually console 1 belfry:members
  quietly follow 1 docs/how-to/containers.md 'Installing the chart'
  commands=$(step docs/how-to/containers.md 'Installing the chart' 2)
  quietly on 1 "cd belfry; $commands"
  quietly follow 1 docs/how-to/hosts.md 'Stopping a node'
}

# As a user would write them: on Windows, and from a copy of the distribution's file.
make_files() {
  mkdir -p "$site/files/belfry"
  password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
  printf 'prometheus = %s,belfry-metrics\r\n' "$password" >"$site/files/belfry/users.properties"
  printf 'folder = belfry-data\r\ngroup.grace.millis = 60000' >"$site/files/belfry/io.belfry.data.cfg"
  chmod -R a+rX "$site/files"
}

start_pods() {
  local host folder probe
  for host; do
    folder=$site/pod-$host
    rm -rf "$folder/"{tmp,keys}
    mkdir -p "$folder/"{data,tmp,keys}
    eval "$(python3 "$root/itests/rehearsal/pod.py" "$site/manifest.yaml" "fabric-$((host - 1))" "$(home_of 1)/belfry/secret" "$folder/keys")"
    chown -R "$user:$user" "$folder"
    chmod -R o= "$folder"
    (in_pod "$host" "$entry_point" >>"$site/pod-$host.log" 2>&1 </dev/null) &
    pods[host]=$!
  done
  for host; do
    for probe in "${probes[@]}"; do
      eventually on 1 "curl --fail --silent --insecure --noproxy '*' --max-time 5 ${probe/ADDRESS/${addresses[host]}}"
    done
  done
  for host; do
    eventually pod_console "$host" belfry:health
  done
}

# in_pod HOST COMMAND...: replaces this shell by the command, among the mounts that the pod has.
in_pod() {
  local host=$1
  shift
  exec ip netns exec "$namespace-$host" unshare --mount bash -ec '
    cd "$1"
    pod=pod-$2
    shift 2
    for folder in /opt /var/lib /run; do mount -t tmpfs -o mode=755 tmpfs $folder; done
    mount -t overlay -o lowerdir=files:/etc overlay /etc
    mkdir -p /opt/belfry /var/lib/belfry /run/secrets/belfry-keys
    mount --bind -o ro image/opt/belfry /opt/belfry
    mount --bind -o ro image/usr/local/bin /usr/local/bin
    mount --bind -o ro $pod/keys /run/secrets/belfry-keys
    mount --bind -o ro hosts /etc/hosts
    mount --bind $pod/data /var/lib/belfry
    mount --bind $pod/tmp /tmp
    cd /
    exec "$@"' bash "$site" "$host" setpriv --reuid "$user" --regid "$user" --clear-groups --no-new-privs \
    env --ignore-environment PATH=/usr/local/bin:/usr/bin:/bin "${variables[@]}" \
    EXTRA_JAVA_OPTS='-Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC' "$@"
}

pod_console() (
  in_pod "$1" timeout 60 belfry console "$2" </dev/null
)

publish_job() {
  quietly pod_console "$1" "belfry:publish --guarantee at-least-once job '{}'"
}

stop_pod() {
  local status=0
  kill -TERM "${pods[$1]}"
  wait "${pods[$1]}" || status=$?
  ((status == 0)) || fail "The pod ended with $status."
  # Only a clean stop gets as far as Belfry's bundles.
  quietly grep -q 'Unregistering commands for bundle io.belfry' "$site/pod-$1.log"
}

# Writes the file of names in place, since the pods have it mounted.
move_pod() {
  local names
  ip -n "$namespace-$1" address flush dev eth0
  ip -n "$namespace-$1" address add "$2/24" dev eth0
  names=$(sed "s/^${addresses[$1]} /$2 /" "$site/hosts")
  echo "$names" >"$site/hosts"
  addresses[$1]=$2
}
