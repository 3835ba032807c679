package io.belfry.dispatcher.internal.link;

import static java.util.Objects.requireNonNull;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.wire.FrameHeader;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.WireException;
import io.belfry.runtime.internal.Facilities;
import io.belfry.spi.ProxySession;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The table of links: one for each member that the provider has reported or that has been heard from. Safe for any thread. */
public final class LinkTable {
    private static final Logger LOG = LoggerFactory.getLogger(LinkTable.class);
    private static final int MAX_MEMBERS = 1024;

    /**
     * Link ids grow with the clock, so a frame with a lower id is usually a late one from an earlier run. If the current link has been
     * silent this long, the lower id is taken for a restart after the clock was set back.
     */
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final MemberIdentity self;
    private final Facilities facilities;
    private final LinkHandler handler;
    private final Map<String, MemberLink> links = new ConcurrentHashMap<>();
    private volatile @Nullable ProxySession session;
    private long lastId;
    private boolean closed;

    public LinkTable(MemberIdentity self, Facilities facilities, LinkHandler handler) {
        this.self = self;
        this.facilities = facilities;
        this.handler = handler;
    }

    public MemberIdentity self() {
        return self;
    }

    /** A live view. */
    public Collection<MemberLink> all() {
        return Collections.unmodifiableCollection(links.values());
    }

    /** Sends through this session from now on; with none, no member is reachable. */
    public synchronized void useSession(@Nullable ProxySession next) {
        session = next;
        if (next == null) {
            onReachable(Set.of());
        } else {
            links.values().forEach(MemberLink::tick);
        }
    }

    public synchronized void onReachable(Set<String> members) {
        new TreeSet<>(members).forEach(this::linkTo);
        for (MemberLink link : links.values()) {
            boolean reachable = members.contains(link.member());
            if (reachable != link.isReachable()) {
                update(link, reachable, null);
            }
        }
    }

    public void onFrame(String member, byte[] bytes) {
        facilities.counters().increment(Counter.FRAMES_RECEIVED);
        MemberLink link = links.get(member);
        if (link == null && (link = linkTo(member)) == null) {
            facilities.counters().increment(Counter.FRAMES_FOREIGN);
            return;
        }
        try {
            FrameReader in = FrameHeader.open(bytes);
            FrameHeader frame = link.readHeader(in);
            if (link.owns(frame) || introduce(link, frame)) {
                link.accept(frame, in);
            }
        } catch (WireException e) {
            link.reject(e);
            if (e.counter() != Counter.FRAMES_DAMAGED) {
                refuse(link, requireNonNull(e.getMessage()));
            }
        }
    }

    /** Sends what is due, and forgets the members that have been away for longer than the grace period. */
    public void tick(long graceNanos) {
        tickLinks(graceNanos);
        ProxySession current = session;
        if (current != null) {
            // Without the lock, which the provider's threads take.
            links.values().forEach(link -> link.watchFrames(current));
        }
    }

    private synchronized void tickLinks(long graceNanos) {
        for (MemberLink link : List.copyOf(links.values())) {
            if (link.absentNanos() > graceNanos && (link.isEstablished() || !link.isReachable())) {
                replace(link, MemberLink.Ending.FORGOTTEN);
            } else {
                link.tick();
            }
        }
    }

    /** Tells every member this one's totals, before it leaves. */
    public void settleAccounts() {
        links.values().forEach(MemberLink::settleAccounts);
    }

    public boolean hasSession() {
        return session != null;
    }

    /** How many members are known, this one included. */
    public int memberCount() {
        return links.size() + 1;
    }

    /** Whether every member that can be reached has acknowledged all that was meant for it. */
    public boolean isFlushed() {
        return links.values().stream().allMatch(MemberLink::isFlushed);
    }

    public long queued() {
        return links.values().stream().mapToLong(MemberLink::queued).sum();
    }

    public long unconfirmed() {
        return links.values().stream()
                .mapToLong(link -> link.sum(RemoteOutlet::unconfirmed))
                .sum();
    }

    public synchronized void close() {
        closed = true;
        for (MemberLink link : List.copyOf(links.values())) {
            remove(link, MemberLink.Ending.FORGOTTEN);
        }
    }

    @Nullable
    ProxySession session() {
        return session;
    }

    private synchronized @Nullable MemberLink linkTo(String member) {
        MemberLink link = links.get(member);
        if (link == null && !closed && links.size() < MAX_MEMBERS && !member.equals(self.member())) {
            lastId = Math.max(lastId + 1, facilities.platform().currentTimeMillis() << 10);
            link = new MemberLink(this, handler, facilities, member, lastId);
            links.put(member, link);
        }
        return link;
    }

    /** Handles a frame that the link does not own yet, and returns whether it does now. */
    private synchronized boolean introduce(MemberLink link, FrameHeader frame) {
        boolean otherRun = frame.senderLink() != link.peerLink();
        if (link.isClosed()
                || (otherRun
                        && link.peerLink() != 0
                        && frame.senderLink() < link.peerLink()
                        && link.silentNanos() < SILENCE_NANOS)) {
            facilities.counters().increment(Counter.FRAMES_REPEATED);
            return false;
        }
        MemberLink current = link;
        if (otherRun && link.isEstablished()) {
            replace(
                    link,
                    frame.incarnation() == link.incarnation()
                            ? MemberLink.Ending.GIVEN_UP
                            : MemberLink.Ending.RESTARTED);
            current = linkTo(link.member());
            if (current == null) {
                return false;
            }
        }
        boolean established = current.greet(frame);
        if (established) {
            handler.onEstablished(current);
        }
        if (established || current.refusal().isPresent()) {
            update(current, current.isReachable(), null);
        }
        return link.owns(frame) && !link.isClosed();
    }

    private synchronized void refuse(MemberLink link, String reason) {
        if (!link.isClosed() && link.refusal().isEmpty()) {
            update(link, link.isReachable(), reason);
        }
    }

    private void update(MemberLink link, boolean reachable, @Nullable String refusal) {
        boolean wasUsable = link.isUsable();
        link.update(reachable, refusal);
        if (link.isUsable() && !wasUsable) {
            LOG.info("Member {} is reachable.", link.member());
        } else if (wasUsable && !link.isUsable()) {
            LOG.info(
                    "Member {} is unreachable; it has yet to account for {} events.",
                    link.member(),
                    link.sum(RemoteOutlet::unconfirmed));
        }
        handler.onChanged(link);
    }

    private void replace(MemberLink link, MemberLink.Ending ending) {
        if (link.isEstablished()) {
            String why = switch (ending) {
                case RESTARTED -> "has restarted";
                case GIVEN_UP -> "had given up on this one";
                case FORGOTTEN -> "has been away past the grace period";
            };
            LOG.info("Member {} {}; its subscriptions are forgotten until it tells them again.", link.member(), why);
        }
        // The successor is in place first, so that nobody takes the member for absent in between.
        links.remove(link.member());
        MemberLink successor = link.isReachable() ? linkTo(link.member()) : null;
        if (successor != null) {
            successor.update(true, null);
        }
        remove(link, ending);
    }

    private void remove(MemberLink link, MemberLink.Ending ending) {
        links.remove(link.member(), link);
        link.close(ending);
        handler.onClosed(link);
    }
}
