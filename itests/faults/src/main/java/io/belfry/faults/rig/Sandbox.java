package io.belfry.faults.rig;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.SystemPrograms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Namespaces of a trial's own for processes, mounts and the network. However the trial ends, the kernel then ends its
 * nodes and takes back its mounts, loop devices and rules.
 *
 * @param entry a command that runs the rest of its arguments inside; empty where there is no sandbox to be had
 * @param means what a trial can use there
 */
public record Sandbox(List<String> entry, Set<Prerequisite> means) {
    /** A folder in memory that only the sandbox sees. */
    static final Path SCRATCH = Path.of("/run");

    /** The shell stays, as the first process, to collect the nodes that end. */
    private static final List<String> ENTRY = List.of(
            "unshare",
            "--net",
            "--mount",
            "--pid",
            "--fork",
            "--kill-child",
            "--mount-proc",
            "bash",
            "-c",
            "mount -t tmpfs scratch /run && mount -t tmpfs scratch /dev/shm && ip link set lo up && \"$@\"; exit $?",
            "bash");

    /** Tries what this machine allows. */
    public static Sandbox find() {
        Set<Prerequisite> means = EnumSet.noneOf(Prerequisite.class);
        if (Clocks.library().filter(Files::isReadable).isPresent()) {
            means.add(Prerequisite.CLOCKS);
        }
        if (!allows("true")) {
            return new Sandbox(List.of(), means);
        }
        if (allows("ip netns add host && ip link add name br0 type bridge && ip link add name left type veth peer name"
                + " right && nft add table inet belfry")) {
            means.add(Prerequisite.NETWORK);
        }
        if (allows("cd /run && mkdir disk && mkfs.ext4 -q image 4M && mount -o loop image disk")) {
            means.add(Prerequisite.DISKS);
            if (allows("strace true")) {
                means.add(Prerequisite.POWER);
            }
        }
        return new Sandbox(ENTRY, means);
    }

    private static boolean allows(String script) {
        try {
            SystemPrograms.run(Stream.concat(ENTRY.stream(), Stream.of("bash", "-c", script))
                    .toList());
            return true;
        } catch (ClusterException e) {
            return false;
        }
    }
}
