package io.belfry.faults.trial;

import static io.belfry.faults.rig.Means.CLOCKS;
import static io.belfry.faults.rig.Means.DISKS;
import static io.belfry.faults.rig.Means.NETWORK;
import static io.belfry.faults.rig.Means.POWER;

import io.belfry.faults.rig.Means;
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

    public Optional<Means> needs() {
        return switch (this) {
            case PARTITION, ONE_WAY, BRIDGE, FLAPPING, PACKET_LOSS -> Optional.of(NETWORK);
            case POWER_CUT -> Optional.of(POWER);
            case FULL_DISK -> Optional.of(DISKS);
            case CLOCK_JUMP -> Optional.of(CLOCKS);
            default -> Optional.empty();
        };
    }

    /** Whether it can last while another is dealt. */
    boolean isBackdrop() {
        return switch (this) {
            case PARTITION, ONE_WAY, BRIDGE, PACKET_LOSS, CLOCK_JUMP -> true;
            default -> false;
        };
    }

    /** Whether it can be dealt to a cluster that does not work. */
    boolean isBlind() {
        return switch (this) {
            case KILL_ONE, KILL_TWO, KILL_ALL, FREEZE, UPDATE_BUNDLE -> true;
            default -> false;
        };
    }

    void deal(Blow blow) throws IOException {
        switch (this) {
            case KILL_ONE -> new ProcessFaults(blow).killOne();
            case KILL_TWO -> new ProcessFaults(blow).killTwo();
            case KILL_ALL -> new ProcessFaults(blow).killAll();
            case FREEZE -> new ProcessFaults(blow).freeze();
            case ROLLING_RESTART -> new ProcessFaults(blow).restartInTurn();
            case WIPE -> new ProcessFaults(blow).wipe();
            case REPLACE_VOTER -> new ProcessFaults(blow).replaceVoter();
            case UPDATE_BUNDLE -> new ProcessFaults(blow).updateBundle();
            case SWAP_PROVIDER -> new ProcessFaults(blow).swapProvider();
            case REBIND -> new TopicFaults(blow).rebind();
            case FULL_TOPIC -> new TopicFaults(blow).fill();
            case CLOCK_JUMP -> new ProcessFaults(blow).jumpClock();
            case PARTITION -> new NetworkFaults(blow).partition();
            case ONE_WAY -> new NetworkFaults(blow).oneWay();
            case BRIDGE -> new NetworkFaults(blow).bridge();
            case FLAPPING -> new NetworkFaults(blow).flap();
            case PACKET_LOSS -> new NetworkFaults(blow).losePackets();
            case POWER_CUT -> new DiskFaults(blow).cutPower();
            case FULL_DISK -> new DiskFaults(blow).fill();
            case TORN_TAIL -> new DiskFaults(blow).tearTail();
            case LOST_TAIL -> new DiskFaults(blow).loseTail();
            case FLIP_LOG -> new DiskFaults(blow).flip(Damage::isSegment);
            case FLIP_SNAPSHOT -> new DiskFaults(blow).flip(Damage::isSnapshot);
            case FLIP_PART -> new DiskFaults(blow).flip(Damage::isPartOfTheVault);
        }
    }
}
