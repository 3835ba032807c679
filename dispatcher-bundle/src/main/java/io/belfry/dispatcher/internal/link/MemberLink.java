package io.belfry.dispatcher.internal.link;

import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.wire.Ack;
import io.belfry.dispatcher.internal.wire.FrameHeader;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.WireException;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.SerialTask;
import io.belfry.spi.ProxySession;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * This member's connection to one run of another member. It outlives outages and providers, and ends when the other
 * restarts or stays away past the grace period. Each end has an id, and messages flow only once each end has named
 * the other's, so the totals that the two keep always started together. Safe for any thread.
 */
public final class MemberLink {
    /** Why a link was closed. */
    public enum Ending {
        RESTARTED,
        /** The other member still runs, and had forgotten this one. */
        GIVEN_UP,
        /** The other member stayed away past the grace period, or this one stops. */
        FORGOTTEN
    }

    private final LinkTable links;
    private final Facilities facilities;
    private final String member;
    private final long id;
    private final long outgoingRoute;
    private final long incomingRoute;

    private final SerialTask task;
    private final SentCounts traffic;
    private final SimpleMessageDispatcher simple;
    private final ReliableMessageDispatcher reliable;
    private final LinkReceiver receiver;
    private final LinkSender sender;
    private final Backpressure backpressure;
    private final Map<Long, RemoteOutlet> outlets = new ConcurrentHashMap<>();

    // Written under the lock of the table of links.
    private volatile long peerLink;
    private volatile long peerIncarnation;
    private volatile boolean established;
    private volatile boolean reachable;
    private volatile @Nullable String refusal;
    private volatile boolean usable;
    private volatile boolean closed;
    private volatile Ending ending = Ending.FORGOTTEN;
    private volatile long absentSince;

    private volatile long lastHeard;

    MemberLink(LinkTable links, LinkHandler handler, Facilities facilities, String member, long id) {
        this.links = links;
        this.facilities = facilities;
        this.member = member;
        this.id = id;
        MemberIdentity self = links.self();
        outgoingRoute = FrameHeader.route(self.cluster(), self.member(), member);
        incomingRoute = FrameHeader.route(self.cluster(), member, self.member());
        absentSince = facilities.platform().nanoTime();
        lastHeard = absentSince;

        task = new SerialTask(facilities.platform().dispatchers(), this::dispatch);
        traffic = new SentCounts(facilities.counters());
        simple = new SimpleMessageDispatcher(facilities, traffic, task::signal);
        reliable = new ReliableMessageDispatcher(facilities, traffic, task::signal);
        backpressure = new Backpressure(facilities.memory(), simple);
        receiver = new LinkReceiver(this, handler, facilities, simple, reliable);
        sender = new LinkSender(this, facilities, simple, reliable, receiver);
    }

    public String member() {
        return member;
    }

    /** The other member's incarnation, once the link is established. */
    public long incarnation() {
        return peerIncarnation;
    }

    /** Whether messages can be sent now. */
    public boolean isUsable() {
        return usable;
    }

    /** Whether the provider can reach the member and it belongs to this cluster, even if it has not answered yet. */
    public boolean isPresent() {
        return reachable && refusal == null && !closed;
    }

    /** Why the member's frames are not accepted, if they are not. */
    public Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** Why it was closed, once it is. */
    public Ending ending() {
        return ending;
    }

    public SentCounts traffic() {
        return traffic;
    }

    /** How many copies wait to be sent. */
    public long queued() {
        return sum(RemoteOutlet::queued);
    }

    /** Sends a message of the broker's own, ahead of all events. It may be lost. */
    public void sendControl(byte[] message) {
        if (usable) {
            simple.send(new LinkNotice.Control(message));
        }
    }

    /** Tells the member how much a subscription here has yet to finish. */
    public void reportLoad(long channel, long backlog) {
        if (usable) {
            simple.send(new LinkNotice.Load(channel, backlog));
        }
    }

    /** The way to a subscription on the other member. Close it when the subscription ends. */
    public RemoteOutlet outlet(long channel, String subscription, QueueShape shape) {
        RemoteOutlet outlet = outlets.computeIfAbsent(
                channel, unused -> new RemoteOutlet(this, channel, subscription, shape, facilities));
        if (closed) {
            outlet.close(Counter.DROPPED_UNREACHABLE);
        }
        return outlet;
    }

    void post(MessageEnvelope envelope, boolean confirmed) {
        if (confirmed) {
            reliable.post(envelope);
        } else {
            simple.post(envelope);
        }
        if (envelope.queuedEvent().priority() == Priority.HIGH) {
            sender.hurry();
        }
    }

    Backpressure backpressure() {
        return backpressure;
    }

    void sendTally(RemoteOutlet outlet) {
        if (usable) {
            simple.sendTally(outlet);
        }
    }

    Optional<RemoteOutlet> existingOutlet(long channel) {
        return Optional.ofNullable(outlets.get(channel));
    }

    long sum(ToLongFunction<RemoteOutlet> gauge) {
        return outlets.values().stream().mapToLong(gauge).sum();
    }

    FrameHeader header(long position, Ack ack, long firstSegment, boolean wantsAnswer) {
        return new FrameHeader(
                outgoingRoute, links.self().incarnation(), id, peerLink, position, ack, firstSegment, wantsAnswer);
    }

    FrameHeader readHeader(FrameReader in) {
        return FrameHeader.read(in, incomingRoute);
    }

    /** Whether the frame belongs to this link as it stands, which is the usual case and needs no lock. */
    boolean owns(FrameHeader frame) {
        return established && refusal == null && frame.senderLink() == peerLink && frame.receiverLink() == id;
    }

    void accept(FrameHeader frame, FrameReader body) {
        lastHeard = facilities.platform().nanoTime();
        boolean gap = receiver.accept(frame, body);
        backpressure.afterFrame();
        if (sender.onFrame(frame.ack(), gap || frame.wantsAnswer())) {
            task.signal();
        }
    }

    void reject(WireException cause) {
        facilities.counters().increment(cause.counter());
        facilities
                .warnings()
                .warn(cause.counter() + member, "A frame from " + member + " was dropped: " + cause.getMessage() + ".");
    }

    /** Learns the other end's id from a frame, and returns whether that established the link. */
    boolean greet(FrameHeader frame) {
        lastHeard = facilities.platform().nanoTime();
        boolean establishing = !established && frame.receiverLink() == id;
        if (peerLink != frame.senderLink() || establishing || frame.wantsAnswer()) {
            peerLink = frame.senderLink();
            peerIncarnation = frame.incarnation();
            established |= establishing;
            sender.answer();
            task.signal();
        }
        return establishing;
    }

    long peerLink() {
        return peerLink;
    }

    public boolean isEstablished() {
        return established;
    }

    boolean isReachable() {
        return reachable;
    }

    boolean isClosed() {
        return closed;
    }

    long silentNanos() {
        return facilities.platform().nanoTime() - lastHeard;
    }

    /** How long it has not been usable. */
    public long absentNanos() {
        return usable ? 0 : facilities.platform().nanoTime() - absentSince;
    }

    /** Takes the provider's view and the reason for refusing the member's frames, if any. */
    void update(boolean nowReachable, @Nullable String nowRefusal) {
        reachable = nowReachable;
        refusal = nowRefusal;
        boolean lost = usable && !(established && isPresent());
        if (lost) {
            absentSince = facilities.platform().nanoTime();
        }
        usable = established && isPresent();
        if (lost) {
            sender.resendAll();
            outlets.values().forEach(RemoteOutlet::onLinkUnusable);
        }
        sender.ask();
        task.signal();
    }

    void close(Ending why) {
        if (usable) {
            absentSince = facilities.platform().nanoTime();
        }
        ending = why;
        closed = true;
        usable = false;
        task.signal();
    }

    /** Sends the heartbeat and the tallies that are due, and retires the channels that have ended. */
    void tick() {
        backpressure.tick(usable);
        for (Iterator<RemoteOutlet> each = outlets.values().iterator(); each.hasNext(); ) {
            RemoteOutlet outlet = each.next();
            boolean unsettled = outlet.tick();
            if (!usable) {
                continue;
            }
            if (unsettled) {
                simple.sendTally(outlet);
            } else if (outlet.isFinished()) {
                each.remove();
                reliable.send(new LinkNotice.Retirement(outlet.channel()));
            }
        }
        if (reachable && (!usable || sender.awaitsAck())) {
            sender.ask();
            task.signal();
        }
    }

    /** Has the provider connect anew if its heartbeats pass, but no frame does. Once a tick. */
    void watchFrames(ProxySession session) {
        if (sender.tickUnanswered()) {
            session.reconnect(member);
        }
    }

    /** Tells the other end every total now, without waiting to be asked. */
    void settleAccounts() {
        if (usable) {
            receiver.grantAll();
            tick();
        }
    }

    boolean isFlushed() {
        return !usable || (queued() == 0 && sender.isFlushed());
    }

    private void dispatch() {
        if (closed) {
            abandon();
            return;
        }
        if (!usable) {
            simple.discard(Counter.DROPPED_UNREACHABLE);
        }
        ProxySession session = links.session();
        if (reachable && session != null && sender.run(session)) {
            task.signal();
        }
    }

    private void abandon() {
        receiver.close();
        outlets.values().forEach(outlet -> outlet.close(Counter.DROPPED_UNREACHABLE));
        simple.discard(Counter.DROPPED_UNREACHABLE);
        reliable.abandon();
        outlets.values().forEach(RemoteOutlet::writeOff);
        outlets.clear();
    }
}
