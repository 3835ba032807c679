package io.belfry.log.ratis;

import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaFailure;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.proposal.EntryFragments;
import io.belfry.spi.ClusterKeys;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.client.RaftClientConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.grpc.GrpcTlsConfig;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.thirdparty.io.netty.handler.ssl.OpenSsl;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/** Ratis's settings, where its defaults do not suit a bundle that shares a small heap. */
final class RatisTuning {
    /** How long one call to another member may take. */
    static final TimeDuration CALL = seconds(3);

    /**
     * How long a follower takes over each chunk of a snapshot, at least. The leader keeps a chunk in its heap for three
     * seconds, answered or not, so at full speed a large snapshot would end it. This makes 16 MiB a second.
     */
    static final long CHUNK_PACE_NANOS = TimeUnit.MILLISECONDS.toNanos(16);

    /** The longest that a follower waits for its leader. */
    static final int ELECTION_MILLIS = 4000;

    /** Twice the longest election timeout, since a new leader starts as if it had not heard from anybody for one. */
    static final long CUT_OFF_MILLIS = 2 * ELECTION_MILLIS;

    private static final int MIB = 1 << 20;
    private static final int MAX_ENTRY_BYTES = ReplicatedLog.MAX_COMMAND_BYTES + 2 * MIB;

    private RatisTuning() {}

    static GroupProperties client() {
        GroupProperties properties = new GroupProperties();
        RaftClientConfigKeys.Rpc.setRequestTimeout(properties, CALL);
        GrpcConfigKeys.setMessageSizeMax(properties, bytes(2 * MAX_ENTRY_BYTES));
        return properties;
    }

    /** One configuration serves Ratis's three services, which share the port, and all of its clients. */
    static Parameters tls(LogSettings settings) throws ReplicaFailure {
        Parameters parameters = new Parameters();
        tlsConfig(settings).ifPresent(config -> GrpcConfigKeys.TLS.setConf(parameters, config));
        return parameters;
    }

    static Optional<GrpcTlsConfig> tlsConfig(LogSettings settings) throws ReplicaFailure {
        Optional<ClusterKeys> keys = settings.keys();
        if (keys.isPresent() && !OpenSsl.isAvailable()) {
            throw new ReplicaFailure(
                    "With keys it needs the native TLS library that Ratis carries, which does not load ("
                            + OpenSsl.unavailabilityCause().getMessage()
                            + "). Check that the JVM's temporary folder is not mounted noexec.");
        }
        return keys.map(own -> new GrpcTlsConfig(own.keyManager(), own.trustManager(), true));
    }

    static GroupProperties server(LogSettings settings, @Nullable InetSocketAddress socket) {
        GroupProperties properties = client();
        // Ratis would start every group that it finds there, unchecked.
        RaftServerConfigKeys.setStorageDir(
                properties, List.of(settings.folder().resolve("no-such-folder").toFile()));
        RaftConfigKeys.Rpc.setType(properties, socket == null ? new NoNetwork() : new GrpcTransport());
        if (socket != null) {
            GrpcConfigKeys.Server.setHost(properties, socket.getAddress().getHostAddress());
            GrpcConfigKeys.Server.setPort(properties, socket.getPort());
        }
        elections(properties);
        log(properties);
        snapshots(properties);
        // Sessions make a retry safe, so Ratis need not keep every reply for a minute.
        RaftServerConfigKeys.RetryCache.setExpiryTime(properties, seconds(1));
        return properties;
    }

    /** Ratis has no settings for one group, but reads these from its server's as it adds one. */
    static void prepareGroup(GroupProperties properties, LogSettings settings, boolean anyAbstains) {
        RaftServerConfigKeys.setStorageDir(properties, List.of(settings.folder().toFile()));
        // Only whole segments are purged.
        int segmentBytes = Math.min(settings.placement().isPresent() ? MIB : 4 * MIB, settings.snapshotBytes() / 4);
        RaftProperties ofLog = properties.forNextGroup();
        if (settings.placement().isPresent()) {
            smallLog(ofLog);
        }
        RaftServerConfigKeys.Log.setSegmentSizeMax(properties, bytes(segmentBytes));
        RaftServerConfigKeys.Log.setPreallocatedSize(properties, bytes(Math.min(MIB, segmentBytes)));
        // An early first election is safe, since the pre-vote keeps it from deposing a leader. But a replica that
        // abstains needs longer: its elections can be paused only after it has started.

        RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(properties, millis(anyAbstains ? 4000 : 900));
        RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(properties, millis(anyAbstains ? 3000 : 300));
    }

    /** Sets timeouts long enough that a garbage collection pause does not depose the leader. */
    private static void elections(RaftProperties properties) {
        RaftServerConfigKeys.Rpc.setTimeoutMin(properties, seconds(2));
        RaftServerConfigKeys.Rpc.setTimeoutMax(properties, millis(ELECTION_MILLIS));

        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, seconds(4));
        RaftServerConfigKeys.setSleepDeviationThreshold(properties, seconds(1));
        RaftServerConfigKeys.setStagingTimeout(properties, seconds(10));
    }

    private static void log(RaftProperties properties) {
        // Noting each commit in the log would cost a second sync. AppliedMark does that job.
        RaftServerConfigKeys.Log.setLogMetadataEnabled(properties, false);
        // With it, a follower confirms a request unwritten if a shorter one with the same first entry is still being
        // written.
        RaftServerConfigKeys.Log.setAppendEntriesComposeEnabled(properties, false);
        RaftServerConfigKeys.Log.setSegmentCacheNumMax(properties, 2);
        RaftServerConfigKeys.Log.setSegmentCacheSizeMax(properties, bytes(16 * MIB));
        RaftServerConfigKeys.Log.setQueueByteLimit(properties, bytes(16 * MIB));
        RaftServerConfigKeys.Log.setWriteBufferSize(properties, bytes(MAX_ENTRY_BYTES + MIB));
        RaftServerConfigKeys.Log.setPurgeGap(properties, 1);
        RaftServerConfigKeys.Log.setPurgeUptoSnapshotIndex(properties, true);
        RaftServerConfigKeys.Log.Appender.setBufferByteLimit(properties, bytes(MAX_ENTRY_BYTES));
        // A follower must sync and answer each request within CALL, however small its entries are.
        RaftServerConfigKeys.Log.Appender.setBufferElementLimit(properties, 1024);
        RaftServerConfigKeys.Log.Appender.setWaitTimeMin(properties, TimeDuration.ZERO);
        // The leader sleeps for the first pause after every append, also without an error.
        RaftServerConfigKeys.Log.Appender.setRetryPolicy(properties, "1us,1, 20ms,5, 500ms,2000000000");
        GrpcConfigKeys.Server.setLeaderOutstandingAppendsMax(properties, 4);
    }

    /** A member may hold a hundred of these. */
    private static void smallLog(RaftProperties properties) {
        RaftServerConfigKeys.Log.Appender.setBufferByteLimit(properties, bytes(EntryFragments.BYTES + 4096));
        RaftServerConfigKeys.Log.setWriteBufferSize(properties, bytes(EntryFragments.BYTES + 8192));
        RaftServerConfigKeys.Log.setSegmentCacheNumMax(properties, 1);
        RaftServerConfigKeys.Log.setSegmentCacheSizeMax(properties, bytes(4 * MIB));
    }

    private static void snapshots(RaftProperties properties) {

        RaftServerConfigKeys.Log.Appender.setSnapshotChunkSizeMax(properties, bytes(MIB / 4));
        // Their product is how long the leader waits for a chunk's answer, and keeps the chunk.
        GrpcConfigKeys.Server.setInstallSnapshotRequestElementLimit(properties, 4);
        GrpcConfigKeys.Server.setInstallSnapshotRequestTimeout(properties, millis(750));
    }

    private static SizeInBytes bytes(int count) {
        return SizeInBytes.valueOf(count);
    }

    private static TimeDuration seconds(int count) {
        return TimeDuration.valueOf(count, TimeUnit.SECONDS);
    }

    private static TimeDuration millis(int count) {
        return TimeDuration.valueOf(count, TimeUnit.MILLISECONDS);
    }
}
