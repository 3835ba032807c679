package io.belfry.log.supervision;

import io.belfry.log.internal.LogSettings;
import io.belfry.log.ratis.RaftMembership;
import io.belfry.log.ratis.RaftReplica;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On the leader: adds each listed member that is not in the group as a non-voter, and removes unlisted ones. For one thread. */
final class NonVoterEnrolment {
    private static final Logger LOG = LoggerFactory.getLogger(NonVoterEnrolment.class);

    /** A member that is being given a vote is out of the group for a moment, and must not be put back meanwhile. */
    private static final int ROUNDS_OUTSIDE = 3;

    private final Map<String, Integer> roundsOff = new HashMap<>();

    /** Makes at most one change. */
    void round(RaftReplica replica) {
        LogSettings settings = replica.peers().settings();
        RaftMembership members = replica.membership();
        // Ratis stops sending to a non-voter that was away during another change. Enrolling it anew mends that.
        List<String> served = replica.followers();
        Optional<String> stray = members.nonVoters().stream()
                .filter(member -> !settings.lists(member) || !served.contains(member))
                .findFirst();
        List<String> missing = settings.others().stream()
                .filter(member -> !members.contains(member))
                .toList();
        roundsOff.keySet().retainAll(missing);
        List<String> due = missing.stream()
                .filter(member -> roundsOff.merge(member, 1, Integer::sum) >= ROUNDS_OUTSIDE)
                .toList();
        try {
            if (stray.isPresent()) {
                change(replica, members, members.without(stray.get()));
                return;
            }
            for (var holding : replica.peers().holdings(due).entrySet()) {
                if (replica.group().filter(holding.getValue()::contains).isPresent()) {
                    change(replica, members, members.withNonVoter(holding.getKey()));
                    return;
                }
            }
        } catch (IOException e) {
            LOG.debug("The members without a vote were not changed; that is tried again.", e);
        }
    }

    /**
     * A leader that was elected during a member's removal goes on sending to it. Enrolling that member then fails one of
     * Ratis's own assertions, and so does every later change in that term.
     */
    private static void change(RaftReplica replica, RaftMembership from, RaftMembership to) throws IOException {
        try {
            replica.changeMembers(from, to);
        } catch (IOException e) {
            Optional<Throwable> assertion = failedAssertion(e);
            if (assertion.isPresent()) {
                LOG.info(
                        "The leader of shard {} steps down, since Ratis takes no change of members in this term: {}",
                        replica.peers().settings().shard(),
                        assertion.get().getMessage());
                replica.stepDown(null);
            }
            throw e;
        }
    }

    private static Optional<Throwable> failedAssertion(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(cause -> cause.getClass() == IllegalStateException.class)
                .findFirst();
    }
}
