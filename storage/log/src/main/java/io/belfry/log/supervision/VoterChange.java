package io.belfry.log.supervision;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.ratis.RaftMembership;
import io.belfry.log.ratis.RaftReplica;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds or removes a voter at an operator's request, retrying through elections and restarts. */
public record VoterChange(ReplicaSupervisor supervisor, String member, boolean votes) {
    private static final Logger LOG = LoggerFactory.getLogger(VoterChange.class);
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration ELECTION = Duration.ofSeconds(10);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** Returns once the change is committed, or throws a {@link DataException}. */
    public void run() {
        check(awaitLeader());
        long end = System.nanoTime() + PATIENCE.toNanos();
        String obstacle = "the replica is not running";
        while (System.nanoTime() - end < 0 && !Thread.currentThread().isInterrupted()) {
            RaftReplica replica = supervisor.replica().orElse(null);
            try {
                if (replica != null) {
                    step(replica);
                    return;
                }
            } catch (IOException | RuntimeException e) {
                obstacle = String.valueOf(e.getMessage());
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        throw new DataException(
                Reason.UNKNOWN,
                "The change for " + member + " has not ended, and may yet. See belfry:shards. The last obstacle: "
                        + obstacle);
    }

    /**
     * Ratis lets only a newcomer catch up before it votes, so a non-voter leaves the group first. A membership that is already
     * right is still put to the leader, which refuses until it is committed.
     */
    private void step(RaftReplica replica) throws IOException {
        RaftMembership members = replica.membership();
        if (members.voters().contains(member) == votes) {
            replica.changeMembers(members, members);
            return;
        }
        RaftMembership without = members.without(member);
        if (replica.leader().filter(member::equals).isPresent()) {
            handOver(replica, without.voters());
        }
        if (members.contains(member)) {
            replica.changeMembers(members, without);
        }
        if (votes) {
            replica.changeMembers(without, without.withVoter(member));
        }
    }

    /** A leader that removes itself closes its replica while it holds Ratis's lock, and other calls to that member wait meanwhile. */
    private void handOver(RaftReplica replica, List<String> heirs) {
        for (String heir : heirs) {
            try {
                replica.transferLeadership(member, heir);
                return;
            } catch (IOException e) {
                LOG.debug("{} has not taken over from {}.", heir, member, e);
            }
        }
    }

    /** A replica restarts after a change of its vote, so the change that follows may find it without a leader. */
    private RaftReplica awaitLeader() {
        long end = System.nanoTime() + ELECTION.toNanos();
        while (supervisor.state() != ReplicaSupervisor.State.BLANK
                && System.nanoTime() - end < 0
                && !Thread.currentThread().isInterrupted()) {
            RaftReplica replica = supervisor.replica().orElse(null);
            if (replica != null && replica.leader().isPresent()) {
                return replica;
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        throw new DataException(
                Reason.UNAVAILABLE,
                "Voters can change only while the shard has a leader and other members are listed.");
    }

    private void check(RaftReplica replica) {
        LogSettings settings = replica.peers().settings();
        RaftMembership members = replica.membership();
        if (!settings.lists(member) && (votes || !members.contains(member))) {
            throw new DataException(Reason.INVALID, "The setting members does not list " + member + ".");
        }
        List<String> after = (votes ? members.without(member).withVoter(member) : members.without(member)).voters();
        if (after.isEmpty()) {
            throw new DataException(Reason.INVALID, member + " is the only voter. Add another first.");
        }
        Set<String> present = new HashSet<>(Set.of(settings.memberName()));
        replica.peers()
                .holdings(after.stream().filter(settings.others()::contains).toList())
                .forEach((name, groups) ->
                        replica.group().filter(groups::contains).ifPresent(group -> present.add(name)));
        if (votes && !present.contains(member)) {
            throw new DataException(
                    Reason.UNAVAILABLE,
                    member + " does not answer, or has yet to join the shard. See belfry:shards there.");
        }
        if (2 * after.stream().filter(present::contains).count() <= after.size()) {
            throw new DataException(
                    Reason.UNAVAILABLE,
                    "Of the voters " + String.join(", ", after)
                            + ", too few answer to make a majority. Start the others first.");
        }
    }
}
