package io.belfry.log.ratis;

import io.belfry.log.disk.ReplicaFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogInfoProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.protocol.GroupInfoReply;
import org.apache.ratis.server.protocol.TermIndex;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a replica that may have forgotten entries out of elections: its vote could elect a member that lacks them too.
 * That lasts until a leader has caught it up, or until every voter is present, when the longest log wins (Alagappan et
 * al., Protocol-Aware Recovery for Consensus-Based Storage, FAST 2018). Ratis has no such state, so {@link InboundFilter} refuses requests for a vote. {@link #review} is for one thread; the rest is safe for any.
 */
public final class Abstention {
    private static final Logger LOG = LoggerFactory.getLogger(Abstention.class);
    private static final TermIndex EMPTY_LOG = TermIndex.valueOf(0, 0);

    private final Path marker;
    private final boolean alone;
    private volatile boolean active;
    private volatile List<String> awaited = List.of();

    /** The end of the longest log, once every voter has told its own. */
    private volatile @Nullable TermIndex longest;

    /** A member that is alone has nobody to ask, and no vote to give. */
    Abstention(ReplicaFolder folder, boolean alone) {
        marker = folder.abstention();
        this.alone = alone;
        begin();
    }

    /** The end of a member's log, which is empty if it has neither entry nor snapshot. */
    public static Optional<TermIndex> endOfLog(GroupInfoReply info) {
        LogInfoProto log = info.getLogInfoProto();
        return Stream.of(
                        log.hasLastEntry() ? TermIndex.valueOf(log.getLastEntry()) : null,
                        log.hasLastSnapshot() ? TermIndex.valueOf(log.getLastSnapshot()) : null)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder());
    }

    public boolean isActive() {
        return active;
    }

    /** Starts to abstain if the marker file exists. Call it again after {@link ReplicaFolder#claim}, which may create that file. */
    void begin() {
        active = !alone && Files.exists(marker);
    }

    /** Why the shard has no leader, if this is why. */
    public Optional<String> problem() {
        List<String> absent = awaited;
        return !active || absent.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "This member's log may have lost its end, so it does not vote until a leader has caught it up or every voter runs. Start "
                                + String.join(", ", absent)
                                + ". To go on without, and give up what only they have, delete " + marker + ".");
    }

    /** Ends the abstention if the replica has caught up, has the longest log of all voters, or its marker file has been deleted. */
    public void review(RaftReplica replica, boolean caughtUp) throws IOException {
        awaited = replica.leader().isPresent() ? List.of() : awaited;
        if (caughtUp
                || (active && (Files.notExists(marker) || (replica.leader().isEmpty() && hasLongestLog(replica))))) {
            Files.deleteIfExists(marker);
            if (active) {
                active = false;
                replica.resumeElections();
                LOG.info("This member's replica votes again.");
            }
        }
    }

    boolean mayVoteFor(RequestVoteRequestProto request) {
        TermIndex least = longest;
        TermIndexProto last = request.getCandidateLastEntry();
        return !active
                || (least != null
                        && TermIndex.valueOf(last.getTerm(), last.getIndex()).compareTo(least) >= 0);
    }

    /** Asks every voter, this one among them. */
    private boolean hasLongestLog(RaftReplica replica) {
        String self = replica.peers().settings().memberName();
        Map<String, TermIndex> ends = new HashMap<>();
        List<String> voters = replica.membership().voters();
        for (String voter : voters) {
            replica.group()
                    .flatMap(group -> replica.peers().info(voter, group))
                    .ifPresent(info -> ends.put(voter, endOfLog(info).orElse(EMPTY_LOG)));
        }
        awaited = voters.stream().filter(voter -> !ends.containsKey(voter)).toList();
        if (!ends.containsKey(self) || !awaited.isEmpty()) {
            return false;
        }
        TermIndex most = Collections.max(ends.values());
        longest = most;
        return most.equals(ends.get(self));
    }
}
