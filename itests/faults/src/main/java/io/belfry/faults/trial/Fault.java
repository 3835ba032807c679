package io.belfry.faults.trial;

import static io.belfry.faults.rig.Prerequisite.CLOCKS;
import static io.belfry.faults.rig.Prerequisite.DISKS;
import static io.belfry.faults.rig.Prerequisite.NETWORK;
import static io.belfry.faults.rig.Prerequisite.POWER;

import io.belfry.faults.rig.Prerequisite;
import io.belfry.model.internal.Words;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** The one list of what can be done to a cluster. */
public enum Fault {
    KILL_ONE(injected -> new ProcessFaults(injected).kill(1)),
    KILL_TWO(injected -> new ProcessFaults(injected).kill(2)),
    KILL_ALL(injected -> new ProcessFaults(injected).kill(injected.all.size())),
    FREEZE(injected -> new ProcessFaults(injected).freeze()),
    ROLLING_RESTART(injected -> new ProcessFaults(injected).restartInTurn()),
    WIPE(injected -> new ProcessFaults(injected).wipe()),
    REPLACE_VOTER(injected -> new ProcessFaults(injected).replaceVoter()),
    UPDATE_BUNDLE(injected -> new ProcessFaults(injected).updateBundle()),
    SWAP_PROVIDER(injected -> new ProcessFaults(injected).swapProvider()),
    REBIND(injected -> new TopicFaults(injected).rebind()),
    FULL_TOPIC(injected -> new TopicFaults(injected).fill()),
    PARTITION(injected -> new NetworkFaults(injected).partition()),
    ONE_WAY(injected -> new NetworkFaults(injected).oneWay()),
    BRIDGE(injected -> new NetworkFaults(injected).bridge()),
    FLAPPING(injected -> new NetworkFaults(injected).flap()),
    PACKET_LOSS(injected -> new NetworkFaults(injected).losePackets()),
    POWER_CUT(injected -> new DiskFaults(injected).cutPower()),
    FULL_DISK(injected -> new DiskFaults(injected).fill()),
    TORN_TAIL(injected -> new DiskFaults(injected).tearTail()),
    LOST_TAIL(injected -> new DiskFaults(injected).loseTail()),
    FLIP_LOG(injected -> new DiskFaults(injected).flip(FileCorrupter::isSegment)),
    FLIP_SNAPSHOT(injected -> new DiskFaults(injected).flip(FileCorrupter::isSnapshot)),
    FLIP_PART(injected -> new DiskFaults(injected).flip(FileCorrupter::isPartOfTheVault)),
    CLOCK_JUMP(injected -> new ProcessFaults(injected).jumpClock()),
    MOVE(injected -> new ShardFaults(injected).move()),
    BROKEN_MOVE(injected -> new ShardFaults(injected).breakMove()),
    DRAIN(injected -> new ShardFaults(injected).drain());

    @SuppressWarnings("ImmutableEnumChecker") // The scripts capture nothing.
    private final InjectedFault.Script script;

    Fault(InjectedFault.Script script) {
        this.script = script;
    }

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

    public boolean needsShards() {
        return this == MOVE || this == BROKEN_MOVE || this == DRAIN;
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

    InjectedFault prepare(ClientCoordinator coordinator, Random random, @Nullable InjectedFault meanwhile) {
        return new InjectedFault(
                word(),
                script,
                coordinator,
                random,
                meanwhile,
                node -> this != FLIP_PART || coordinator.trialCluster.disk(node).has(FileCorrupter::isPartOfTheVault));
    }
}
