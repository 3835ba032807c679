# What bin/rehearse goes through. Commands that the manual gives come from its pages; the rest only make work and check.

STARTER_KAR=path-repair-1.0.0-SNAPSHOT.kar

build_starter() {
  local commands
  say "Building a copy of the starter"
  starter="$work/my application"
  mkdir "$starter"
  cp -r "$root/starter/"{pom.xml,src} "$starter"
  commands=$(step starter/README.md 'Build it')
  quietly prints 'Tests run: [1-9][0-9]*, Failures: 0, Errors: 0' env --chdir "$starter" bash -ec "$commands"
  quietly test -f "$starter/target/$STARTER_KAR"
}

rehearse_archive() {
  local host
  say "The distribution on three hosts"
  open_hosts archive
  for host in 1 2 3; do
    give "$host" "${previous:-$archive}" "${archive##*/}"
    quietly follow "$host" docs/how-to/hosts.md '1. Unpack'
    quietly follow "$host" docs/how-to/hosts.md '2. Add a login, and start'
  done
  form_cluster
  # The starter may use what an earlier release lacks.
  [[ -n $previous ]] || run_starter
  upgrade_distribution
  back_up_and_restore
  lose_the_majority
  run_as_the_unit
  close_hosts
}

rehearse_kar() {
  local host stock=("$root"/itests/container/target/exam-repository/org/apache/karaf/apache-karaf/*/*.tar.gz)
  say "The KAR in stock Karaf on three hosts"
  open_hosts kar
  for host in 1 2 3; do
    give "$host" "${stock[0]}" karaf.tar.gz
    give "$host" "$kar"
    quietly on "$host" 'mkdir belfry; tar xzf karaf.tar.gz -C belfry --strip-components=1'
    quietly follow "$host" docs/how-to/hosts.md '2. Add a login, and start'
  done
  for host in 1 2 3; do
    eventually console "$host" kar:list
    install_kar "$host"
  done
  form_cluster
  upgrade_kar
  run_starter
  close_hosts
}

install_kar() {
  quietly prints node- follow "$1" docs/how-to/install.md 'Into your own Karaf'
}

form_cluster() {
  local host
  for host in 1 2 3; do
    eventually console "$host" belfry:members
    quietly follow "$host" docs/how-to/hosts.md '3. List the members'
  done
  eventually prints node-3 console 1 belfry:members
  quietly follow 1 docs/how-to/hosts.md '4. Make the keys'
  quietly follow 1 docs/how-to/hosts.md '4. Make the keys' 2
  await_health 1 2 3
  quietly follow 2 docs/how-to/hosts.md '6. Send an event'
  quietly follow 1 docs/how-to/hosts.md '6. Send an event' 2
  quietly prints '"publisher_id":"node-1".*"site":"north"' on 2 'cat heard.jsonl'
  say "  Three members with keys are one cluster, and node-2 heard node-1"
}

await_health() {
  local host
  for host; do
    eventually prints 'node-1 node-2 node-3' follow "$host" docs/how-to/hosts.md '5. Check'
  done
}

run_starter() {
  local host
  for host in 1 2 3; do
    give "$host" "$starter/target/$STARTER_KAR"
    quietly on "$host" "mv $STARTER_KAR belfry/deploy"
  done
  await_starter
  quietly follow 1 starter/README.md 'Run it'
  eventually prints '"example.rerouted".*"openflow:7"' on 1 'cat belfry/repairs.jsonl'
  say "  The starter runs on each, and repaired a link"
}

await_starter() {
  eventually prints '("group":"path-repair".*){3}' console 1 'belfry:subscriptions --json'
}

upgrade_distribution() {
  local host other
  quietly console 1 $'belfry:topic-create work\nbelfry:topic-bind work job'
  for host in 1 2 3; do
    other=$((host % 3 + 1))
    quietly follow "$host" docs/how-to/hosts.md 'Stopping a node'
    eventually console "$other" "belfry:data-put config /without/node-$host true"
    quietly console "$other" "belfry:publish --guarantee at-least-once job '{\"without\":$host}'"
    give "$host" "$archive"
    upgrade "$host"
    say "  Upgraded node-$host, while the others went on"
    ((host > 1)) || go_back
  done
  if [[ -n $previous ]]; then run_starter; else await_starter; fi
  expect_the_work 1 2 3
}

upgrade() {
  quietly follow "$1" docs/how-to/upgrading.md 'The distribution'
  quietly follow "$1" docs/how-to/upgrading.md 'The distribution' 2
  eventually follow "$1" docs/how-to/upgrading.md 'The distribution' 3
}

# A member without its data would get it from the leader unnoticed, so a mark in the folder shows that it came along.
go_back() {
  quietly follow 1 docs/how-to/hosts.md 'Stopping a node'
  quietly on 1 'touch belfry/belfry-data/mark belfry.old/old-release'
  if follow 1 docs/how-to/upgrading.md 'The distribution' 2>/dev/null; then
    fail "An upgrade went ahead, though the last one's belfry.old was still there."
  fi
  quietly follow 1 docs/how-to/upgrading.md 'Going back'
  await_health 1
  quietly on 1 'ls belfry/belfry-data/mark belfry/old-release'
  eventually prints '"node-1":true' console 1 'belfry:data-get --local config /'
  quietly follow 1 docs/how-to/hosts.md 'Stopping a node'
  upgrade 1
  quietly on 1 'rm belfry/belfry-data/mark'
  say "  Took node-1 back to the release before, and upgraded it again"
}

# Each replica has the three commits and the three messages from the upgrade, and nothing else.
expect_the_work() {
  local host
  for host; do
    eventually prints '^\{"without":\{"node-1":true,"node-2":true,"node-3":true\}\}' \
      console "$host" 'belfry:data-get --local config /'
    quietly prints '^\[(\{"id"[^]]*without[^]]*\},?){3}\]' console "$host" 'belfry:topic-peek --json work'
  done
}

back_up_and_restore() {
  local host
  quietly follow 1 docs/how-to/backup.md 'Exporting the trees'
  quietly console 2 $'belfry:data-delete config /without\nbelfry:data-put config /mistake 1'
  quietly follow 1 docs/how-to/backup.md 'Importing the trees'
  expect_the_work 3
  say "  An import undid a mistake"

  quietly follow 3 docs/how-to/hosts.md 'Stopping a node'
  quietly follow 3 docs/how-to/backup.md 'Copying a replica'
  await_health 3
  quietly console 2 $'belfry:topic-delete --force work\nbelfry:data-put config /mistake 2'
  for host in 1 2 3; do
    quietly follow "$host" docs/how-to/hosts.md 'Stopping a node'
  done
  restore_from 3
  expect_the_work 1 2 3
  quietly console 1 'belfry:data-put config /restored true'
  quietly prints '^true' console 2 'belfry:data-get config /restored'
  say "  One member's copy restored the trees and a deleted topic on all three"
}

restore_from() {
  local host
  for host in 1 2 3; do
    ((host == $1)) || give "$host" "$(home_of "$1")/replica.tar.gz"
    quietly follow "$host" docs/how-to/backup.md 'Restoring a cluster'
  done
  for host in 1 2 3; do
    quietly on "$host" belfry/bin/start
  done
  await_health 1 2 3
}

lose_the_majority() {
  local host
  quietly console 2 'belfry:data-delete config /restored'
  expect_the_work 2
  for host in 1 3; do
    quietly on "$host" 'kill -KILL "$(cat belfry/karaf.pid)"; rm -rf belfry/belfry-data before-restore.* replica.tar.gz'
  done
  quietly console 2 'belfry:data-export --local ../survivor.jsonl'
  quietly prints '"node-3":true' on 2 'cat survivor.jsonl'
  quietly prints '"applied_index":[1-9]' follow 2 docs/how-to/backup.md 'Most voters are lost, and there is no backup'
  quietly follow 2 docs/how-to/hosts.md 'Stopping a node'
  quietly follow 2 docs/how-to/backup.md 'Most voters are lost, and there is no backup' 2
  restore_from 2
  expect_the_work 1 2 3
  say "  With two disks of three lost, the survivor's replica restored all"
}

# What systemd would do with the unit: run its command in the foreground, and end it with SIGTERM.
run_as_the_unit() {
  local unit command status=0 pid
  unit=$(home_of 1)/belfry/systemd/belfry.service
  command=$(sed -n 's#^ExecStart=/home/belfry/##p' "$unit")
  quietly follow 1 docs/how-to/hosts.md 'Stopping a node'
  on 1 "echo \$\$ > unit.pid; exec $command" </dev/null >/dev/null 2>&1 &
  pid=$!
  await_health 1
  quietly on 1 'cmp <(tr -d "\n" < unit.pid) belfry/karaf.pid && kill "$(cat unit.pid)"'
  wait "$pid" || status=$?
  ((status == 0)) || fail "The unit's command ended with $status."
  say "  The systemd unit's command ran node-1, and SIGTERM stopped it"
}

upgrade_kar() {
  quietly console 1 'belfry:data-put config /before true'
  quietly follow 3 docs/how-to/upgrading.md 'Your own Karaf'
  local bundles
  bundles=$(console 3 'bundle:list -t 0 -s')
  [[ $bundles == *org.apache.karaf.shell* && $bundles != *io.belfry* ]] || fail "Belfry is still installed: $bundles"
  install_kar 3
  await_health 3
  quietly prints '^true' console 3 'belfry:data-get --local config /before'
  say "  Replaced the KAR on node-3, which kept its settings and data"
}
