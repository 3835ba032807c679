package io.belfry.shard.internal;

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
import org.apache.ratis.thirdparty.io.grpc.ForwardingServerCallListener;
import org.apache.ratis.thirdparty.io.grpc.Metadata;
import org.apache.ratis.thirdparty.io.grpc.ServerCall;
import org.apache.ratis.thirdparty.io.grpc.ServerCallHandler;
import org.apache.ratis.thirdparty.io.grpc.ServerInterceptor;
import org.apache.ratis.thirdparty.io.grpc.Status;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a replica that may have forgotten entries out of elections: its vote could elect a member that lacks them too.
 * That lasts until a leader has caught it up, or until every voter is present, when the longest log wins (Alagappan et
 * al., Protocol-Aware Recovery for Consensus-Based Storage, FAST 2018). Ratis has no such state, so requests for a vote
 * are refused on their way in. {@link #review} is for one thread; the rest is safe for any.
 */
final class Abstention implements ServerInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(Abstention.class);
    private static final TermIndex EMPTY_LOG = TermIndex.valueOf(0, 0);

    private final Path marker;
    private volatile boolean active;
    private volatile List<String> awaited = List.of();

    /** The end of the longest log, once every voter has told its own. */
    private volatile @Nullable TermIndex longest;

    /** A member that is alone has nobody to ask, and no vote to give. */
    Abstention(Folder folder, boolean alone) {
        marker = folder.abstention();
        active = !alone && Files.exists(marker);
    }

    /** The end of a member's log, which is empty if it has neither entry nor snapshot. */
    static Optional<TermIndex> endOfLog(GroupInfoReply info) {
        LogInfoProto log = info.getLogInfoProto();
        return Stream.of(
                        log.hasLastEntry() ? TermIndex.valueOf(log.getLastEntry()) : null,
                        log.hasLastSnapshot() ? TermIndex.valueOf(log.getLastSnapshot()) : null)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder());
    }

    boolean isActive() {
        return active;
    }

    /** After {@link Folder#claim}. */
    void begin() {
        active = Files.exists(marker);
    }

    /** Why the shard has no leader, if this is why. */
    Optional<String> problem() {
        List<String> absent = awaited;
        return !active || absent.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "This member's log may have lost its end, so it does not vote until a leader has caught it up or every voter runs. Start "
                                + String.join(", ", absent)
                                + ". To go on without, and give up what only they have, delete " + marker + ".");
    }

    /** Ends it if it can. */
    void review(Engine engine, boolean caughtUp) throws IOException {
        awaited = engine.leader().isPresent() ? List.of() : awaited;
        if (caughtUp || (active && (Files.notExists(marker) || (engine.leader().isEmpty() && hasLongestLog(engine))))) {
            Files.deleteIfExists(marker);
            if (active) {
                active = false;
                engine.resumeElections();
                LOG.info("This member's replica votes again.");
            }
        }
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        ServerCall.Listener<Q> ratis = next.startCall(call, headers);
        if (!active) {
            return ratis;
        }
        return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(ratis) {
            private boolean refused;

            @Override
            public void onMessage(Q message) {
                refused = message instanceof RequestVoteRequestProto request && !mayVoteFor(request);
                if (refused) {
                    call.close(Status.UNAVAILABLE.withDescription("This replica abstains."), new Metadata());
                } else {
                    super.onMessage(message);
                }
            }

            @Override
            public void onHalfClose() {
                if (!refused) {
                    super.onHalfClose();
                }
            }
        };
    }

    private boolean mayVoteFor(RequestVoteRequestProto request) {
        TermIndex least = longest;
        TermIndexProto last = request.getCandidateLastEntry();
        return !active
                || (least != null
                        && TermIndex.valueOf(last.getTerm(), last.getIndex()).compareTo(least) >= 0);
    }

    /** Asks every voter, this one among them. */
    private boolean hasLongestLog(Engine engine) {
        String self = engine.peers().settings().memberName();
        Map<String, TermIndex> ends = new HashMap<>();
        List<String> voters = engine.roll().voters();
        for (String voter : voters) {
            engine.group()
                    .flatMap(group -> engine.peers().info(voter, group))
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
