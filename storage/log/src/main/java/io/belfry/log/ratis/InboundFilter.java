package io.belfry.log.ratis;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.GroupListRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.thirdparty.io.grpc.ForwardingServerCallListener;
import org.apache.ratis.thirdparty.io.grpc.Metadata;
import org.apache.ratis.thirdparty.io.grpc.ServerCall;
import org.apache.ratis.thirdparty.io.grpc.ServerCallHandler;
import org.apache.ratis.thirdparty.io.grpc.ServerInterceptor;
import org.apache.ratis.thirdparty.io.grpc.Status;
import org.apache.ratis.util.ProtoUtils;
import org.jspecify.annotations.Nullable;

/** Sees each message from another member before Ratis does, and refuses those that a replica must not answer now. */
record InboundFilter(Function<RaftGroupId, @Nullable RaftReplica> replicas) implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
            private boolean refused;

            @Override
            public void onMessage(Q message) {
                refused = !admits(message);
                if (refused) {
                    call.close(
                            Status.UNAVAILABLE.withDescription("This replica abstains, or is not running."),
                            new Metadata());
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

    private boolean admits(@Nullable Object message) {
        if (message instanceof RequestVoteRequestProto vote) {
            return replicaFor(vote.getServerRequest())
                    .filter(replica -> replica.abstention().mayVoteFor(vote))
                    .isPresent();
        }
        if (message instanceof GroupListRequestProto list) {
            // Ratis would leave out a group that is stopped or being loaded, and others would found the shard anew.
            return replicaFor(list.getRpcRequest())
                    .filter(RaftReplica::isListed)
                    .isPresent();
        }
        if (message instanceof InstallSnapshotRequestProto chunk) {
            // Ratis would take it in the middle of loading the replica, which then fails to start.
            Optional<RaftReplica> loaded = replicaFor(chunk.getServerRequest()).filter(RaftReplica::isListed);
            loaded.ifPresent(replica -> replica.snapshots().onSnapshotChunk());
            return loaded.isPresent();
        }
        if (message instanceof AppendEntriesRequestProto append && append.getEntriesCount() > 0) {
            long last = append.getEntries(append.getEntriesCount() - 1).getIndex();
            return replicaFor(append.getServerRequest())
                    .flatMap(RaftReplica::log)
                    .map(log -> awaitSync(log, last))
                    .orElse(true);
        }
        return true;
    }

    /** Ratis confirms a repeated request at once if its log has the entries, even while they are being synced. */
    static boolean awaitSync(RaftLog log, long index) {
        long end = System.nanoTime() + RatisTuning.CALL.toLong(TimeUnit.NANOSECONDS);
        while (log.isOpened() && index > log.getFlushIndex() && index < log.getNextIndex()) {
            if (System.nanoTime() - end >= 0) {
                return false;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        return true;
    }

    private Optional<RaftReplica> replicaFor(RaftRpcRequestProto request) {
        return Optional.ofNullable(replicas.apply(ProtoUtils.toRaftGroupId(request.getRaftGroupId())));
    }
}
