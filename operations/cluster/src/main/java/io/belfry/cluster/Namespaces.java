package io.belfry.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Hosts in network namespaces of their own, joined by a bridge in one more. They have no route to anywhere else. */
public final class Namespaces implements AutoCloseable {
    /** The address of the bridge's own namespace. */
    public static final String HUB = addressOf(254);

    private final String prefix = "belfry-" + UUID.randomUUID().toString().substring(0, 8) + "-";
    private final String hub = prefix + "hub";
    private final List<String> made = new ArrayList<>();

    /** Makes the bridge's namespace, and returns whether this process has iproute2 and the rights. */
    public boolean open() {
        try {
            add(hub);
            return true;
        } catch (ClusterException e) {
            return false;
        }
    }

    /** Uses this process's network namespace for the bridge. Only for a process that was started in a new namespace. */
    public void openHere() {
        SystemPrograms.run("ip", "netns", "attach", hub, ProcessHandle.current().pid());
        made.add(hub);
    }

    /** Makes the hosts 1 and up. */
    public void connect(int hosts) {
        ip(hub, "link add name br0 up type bridge");
        ip(hub, "address add " + HUB + "/24 dev br0");
        for (int host = 1; host <= hosts; host++) {
            String name = prefix + host;
            add(name);
            ip(hub, "link add name port" + host + " up master br0 type veth peer name eth0 netns " + name);
            ip(name, "address add " + addressOf(host) + "/24 dev eth0");
            ip(name, "link set dev eth0 up");
            ip(name, "link set dev lo up");
        }
    }

    /** A host's address. */
    public static String addressOf(int host) {
        return "10.77.0." + host;
    }

    /** Takes the host off the bridge. Its link stays up, so its packets vanish without an error. */
    public void cutOff(int host) {
        ip(hub, "link set dev port" + host + " nomaster");
    }

    /** Undoes {@link #cutOff}. */
    public void reconnect(int host) {
        ip(hub, "link set dev port" + host + " master br0");
    }

    /** A command that runs the rest of its arguments on the host. */
    public List<String> entry(int host) {
        return List.of("ip", "netns", "exec", prefix + host);
    }

    /** Runs a command on the host, and returns what it printed. */
    public String runOn(int host, String... command) {
        return SystemPrograms.run(
                Stream.concat(entry(host).stream(), Stream.of(command)).toList());
    }

    @Override
    public void close() {
        made.forEach(name -> SystemPrograms.run("ip", "netns", "delete", name));
    }

    private void add(String name) {
        SystemPrograms.run("ip", "netns", "add", name);
        made.add(name);
    }

    private static void ip(String namespace, String words) {
        SystemPrograms.run(List.of(("ip -n " + namespace + " " + words).split(" ")));
    }
}
