# Sets JAVA_HOME to a JDK 21, which OpenDaylight needs. If that is not the JDK in use, it fetches one into target/jdk21.
# The scripts that read this set root to the checkout first.

if [[ $("${JAVA_HOME:+$JAVA_HOME/bin/}javac" --version 2>&1) != 'javac 21'* ]]; then
  if [[ ! -x $root/target/jdk21/lib/jvm/bin/javac ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "OpenDaylight needs JDK 21. Set JAVA_HOME to one, or put micromamba on the PATH to have one fetched." >&2
      exit 1
    fi
    echo "Fetching JDK 21 from conda-forge..." >&2
    micromamba create --yes --quiet --prefix "$root/target/jdk21" --override-channels --channel conda-forge openjdk=21 >&2
  fi
  export JAVA_HOME=$root/target/jdk21/lib/jvm
  # This JDK brings its own list of certificate authorities. Maven is to trust the system's, as on the system's JDK.
  if [[ -r /etc/ssl/certs/java/cacerts ]]; then
    export MAVEN_OPTS="-Djavax.net.ssl.trustStore=/etc/ssl/certs/java/cacerts ${MAVEN_OPTS:-}"
  fi
fi
