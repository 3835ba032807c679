package io.belfry.spi;

import org.osgi.annotation.versioning.ConsumerType;

/** A provider at work. Safe for any thread. */
@ConsumerType
public interface ProxySession extends AutoCloseable {
    /** The largest frame that {@link #send} takes, at least 4,096 bytes. It never changes. */
    int maxFrameBytes();

    /**
     * Sends a frame without waiting for the network. Frames to one member arrive in the order of these calls, which
     * never overlap, or not at all. A frame that cannot be sent is dropped silently; the broker notices.
     *
     * <p>Toward each member the broker keeps at most 1 MiB in at most 256 frames unacknowledged, plus small
     * heartbeats and acknowledgements, so a provider needs no flow control of its own.
     *
     * @param frame never changed afterwards, so the provider may keep it
     */
    void send(String member, byte[] frame);

    /**
     * A reachable member has acknowledged no frame for four seconds. A provider whose heartbeats have a connection of their own should
     * replace the one for frames, which may be in TCP's back-off. Frames under way may be lost. It must not wait.
     */
    default void reconnect(String member) {}

    /** Takes a new list of members. Everything else in the plan, and this member's own address, is unchanged. */
    void update(ClusterPlan plan);

    /** Leaves the cluster, and returns within seconds, once its port and threads are released. */
    @Override
    void close();
}
