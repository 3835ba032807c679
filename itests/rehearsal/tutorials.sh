# Follows a tutorial word for word, in an empty folder.

tutorial_tool=''

rehearse_tutorial() {
  follow_tutorial first-application cluster cluster
}

rehearse_opendaylight() {
  follow_tutorial opendaylight odl controllers
}

# follow_tutorial PAGE TOOL FOLDER: the tool starts the page's nodes, in that folder.
follow_tutorial() {
  local folder="$work/$1" script=$work/$1.sh
  say "The tutorial $1"
  mkdir "$folder"
  tutorial_tool=$root/bin/$2 tutorial_nodes=$folder/$3
  script_of "$root/docs/tutorials/$1.md" >"$script"
  quietly env --chdir "$folder" CHECKOUT="$root" timeout 1800 bash -e "$script"
  tutorial_tool=''
}

end_tutorial() {
  [[ -z $tutorial_tool ]] || BELFRY_CLUSTER_DIR=$tutorial_nodes "$tutorial_tool" down >/dev/null 2>&1 || true
}

# A block of sh is run, one after "Save this as" is saved, and each line of a block of text must be in the output before it.
script_of() {
  awk '
    BEGIN { print "exec 3>&1; trap \047cat ../printed >&3\047 ERR" }
    match($0, /Save this as `[^`]+`/) { file = substr($0, RSTART + 14, RLENGTH - 15) }
    $0 == "```" { print ending; ending = ""; next }
    $0 == "```sh" { print "{"; ending = "} >../printed 2>&1\ncat ../printed"; next }
    $0 == "```text" { print "while read -r line; do grep -Fxq -- \"$line\" ../printed; done <<\047END\047"; ending = "END"; next }
    /^```/ { print "mkdir -p $(dirname " file "); cat >" file " <<\047END\047"; ending = "END"; next }
    ending != "" { sub("^BELFRY=/path/to/belfry$", "BELFRY=$CHECKOUT"); print }' "$1"
}
