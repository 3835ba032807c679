package io.belfry.faults.rig;

/** What some faults need of the machine. */
public enum Prerequisite {
    NETWORK("root, unshare, iproute2 and nftables"),
    DISKS("root, unshare, mkfs.ext4 and loop devices"),
    POWER("root, unshare, mkfs.ext4, loop devices and strace"),
    CLOCKS("libfaketime");

    private final String needs;

    Prerequisite(String needs) {
        this.needs = needs;
    }

    public String needs() {
        return needs;
    }
}
