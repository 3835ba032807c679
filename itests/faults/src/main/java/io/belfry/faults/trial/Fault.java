package io.belfry.faults.trial;

import static io.belfry.faults.rig.Prerequisite.CLOCKS;
import static io.belfry.faults.rig.Prerequisite.DISKS;
import static io.belfry.faults.rig.Prerequisite.NETWORK;
import static io.belfry.faults.rig.Prerequisite.POWER;

import io.belfry.faults.rig.Prerequisite;
import io.belfry.model.internal.Words;
import java.io.IOException;
import java.util.Optional;

/** The one list of what can be done to a cluster. */
public enum Fault {
    KILL_ONE,
    KILL_TWO,
    KILL_ALL,
    FREEZE,
    ROLLING_RESTART,
    WIPE,
    REPLACE_VOTER,
    UPDATE_BUNDLE,
    SWAP_PROVIDER,
    REBIND,
    FULL_TOPIC,
    PARTITION,
    ONE_WAY,
    BRIDGE,
    FLAPPING,
    PACKET_LOSS,
    POWER_CUT,
    FULL_DISK,
    TORN_TAIL,
    LOST_TAIL,
    FLIP_LOG,
    FLIP_SNAPSHOT,
    FLIP_PART,
    CLOCK_JUMP;

    public String word() {
        return Words.of(this);
    }

    public Optional<Prerequisite> needs() {
        return switch (this) {
            case PARTITION, ONE_WAY, BRIDGE, FLAPPING, PACKET_LOSS -> Optional.of(NETWORK);
            case POWER_CUT -> Optional.of(POWER);
            case FULL_DISK -> Optional.of(DISKS);
            case CLOCK_JUMP -> Optional.of(CLOCKS);
            default -> Optional.empty();
        };
    }

    /** Whether it can last while another is injected. */
    boolean isBackdrop() {
        return switch (this) {
            case PARTITION, ONE_WAY, BRIDGE, PACKET_LOSS, CLOCK_JUMP -> true;
            default -> false;
        };
    }

    /** Whether it can be injected while the cluster is not working, and so during another fault. */
    boolean isBlind() {
        return switch (this) {
            case KILL_ONE, KILL_TWO, KILL_ALL, FREEZE, UPDATE_BUNDLE -> true;
            default -> false;
        };
    }

    void deal(InjectedFault injected) throws IOException {
        switch (this) {
            case KILL_ONE -> new ProcessFaults(injected).killOne();
            case KILL_TWO -> new ProcessFaults(injected).killTwo();
            case KILL_ALL -> new ProcessFaults(injected).killAll();
            case FREEZE -> new ProcessFaults(injected).freeze();
            case ROLLING_RESTART -> new ProcessFaults(injected).restartInTurn();
            case WIPE -> new ProcessFaults(injected).wipe();
            case REPLACE_VOTER -> new ProcessFaults(injected).replaceVoter();
            case UPDATE_BUNDLE -> new ProcessFaults(injected).updateBundle();
            case SWAP_PROVIDER -> new ProcessFaults(injected).swapProvider();
            case REBIND -> new TopicFaults(injected).rebind();
            case FULL_TOPIC -> new TopicFaults(injected).fill();
            case CLOCK_JUMP -> new ProcessFaults(injected).jumpClock();
            case PARTITION -> new NetworkFaults(injected).partition();
            case ONE_WAY -> new NetworkFaults(injected).oneWay();
            case BRIDGE -> new NetworkFaults(injected).bridge();
            case FLAPPING -> new NetworkFaults(injected).flap();
            case PACKET_LOSS -> new NetworkFaults(injected).losePackets();
            case POWER_CUT -> new DiskFaults(injected).cutPower();
            case FULL_DISK -> new DiskFaults(injected).fill();
            case TORN_TAIL -> new DiskFaults(injected).tearTail();
            case LOST_TAIL -> new DiskFaults(injected).loseTail();
            case FLIP_LOG -> new DiskFaults(injected).flip(FileCorrupter::isSegment);
            case FLIP_SNAPSHOT -> new DiskFaults(injected).flip(FileCorrupter::isSnapshot);
            case FLIP_PART -> new DiskFaults(injected).flip(FileCorrupter::isPartOfTheVault);
        }
    }
}
