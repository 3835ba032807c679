package io.belfry.impl.routing;

import static java.util.Objects.requireNonNull;

import io.belfry.api.InstanceLocator;
import io.belfry.api.Overflow;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.link.MemberLink;
import io.belfry.impl.delivery.LocalInstance;
import io.belfry.impl.delivery.Subscription;
import io.belfry.impl.gossip.AbsentInstance;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.CompiledFilter;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One subscription anywhere in the cluster, as this member routes to it. Safe for any thread. */
public final class GroupInstance implements InstanceLocator {

    private final String member;
    private final SubscriptionEntry entry;
    private final Policy policy;
    private final @Nullable CompiledFilter filter;
    private final @Nullable LocalInstance localInstance;
    private final @Nullable MemberLink link;
    private final @Nullable AbsentInstance absence;
    private final long seed;
    private final LoadWindow window = new LoadWindow();

    /** The publishers that have chosen it as an owner, and have yet to take its credit. */
    private final AtomicInteger entered = new AtomicInteger();

    /** The at-least-once copies from this member that it has not answered. */
    private final AtomicInteger openCopies = new AtomicInteger();

    private volatile @Nullable HoldingOutlet holding;

    // A remote instance's outlets are made on first use, so that one which gets nothing from here costs little.
    private volatile @Nullable Outlet outlet;
    private volatile @Nullable Outlet relay;
    private boolean closed;
    private volatile boolean unsubscribed;

    /** Makes one with either a local instance or a link to its member. */
    GroupInstance(
            String member,
            SubscriptionEntry entry,
            @Nullable CompiledFilter filter,
            @Nullable LocalInstance localInstance,
            @Nullable MemberLink link) {
        this(member, entry, filter, localInstance, link, null);
    }

    /** Makes one that is never reachable, and has no outlet. */
    GroupInstance(AbsentInstance absence, @Nullable CompiledFilter filter) {
        this(absence.member(), absence.entry(), filter, null, null, absence);
    }

    private GroupInstance(
            String member,
            SubscriptionEntry entry,
            @Nullable CompiledFilter filter,
            @Nullable LocalInstance localInstance,
            @Nullable MemberLink link,
            @Nullable AbsentInstance absence) {
        this.member = member;
        this.entry = entry;
        this.policy = Policy.of(entry.policy(), entry.data());
        this.filter = filter;
        this.localInstance = localInstance;
        this.link = link;
        this.absence = absence;
        this.seed = Rendezvous.seed(member, entry.seat());
        if (localInstance != null) {
            outlet = localInstance.subscription().outlet();
        } else if (link != null && policy.watchesLoad()) {
            open(false);
        }
    }

    @Override
    public String id() {
        return SubscriptionEntry.idOf(member, entry.number());
    }

    @Override
    public String member() {
        return member;
    }

    @Override
    public boolean isLocal() {
        return localInstance != null;
    }

    @Override
    public long backlog() {
        return outlet(false).backlog();
    }

    public SubscriptionEntry entry() {
        return entry;
    }

    public Policy policy() {
        return policy;
    }

    public boolean isReachable() {
        return link == null ? absence == null : link.isUsable();
    }

    /** How long it has not been reachable. */
    public long absentNanos(long now) {
        if (absence != null) {
            return now - absence.since();
        }
        return link == null ? 0 : link.absentNanos();
    }

    /** Whether it has closed, and only keeps the place of a successor. */
    public boolean isVacant() {
        return absence != null && absence.closed();
    }

    /** Whether it has ended for good, so that no successor takes what it left. */
    public boolean isUnsubscribed() {
        return unsubscribed;
    }

    void markUnsubscribed() {
        unsubscribed = true;
    }

    /** Whether it has the place of another instance of its group, as after an update of its bundle or a restart. */
    public boolean hasSeatOf(GroupInstance other) {
        return member.equals(other.member) && entry.seat() == other.entry.seat();
    }

    /** The way to its listener or, for a remote instance with a custom selector, to its relay. */
    public Outlet outlet(boolean toRelay) {
        Outlet known = toRelay ? relay : outlet;
        return known == null ? open(toRelay) : known;
    }

    /** Ends what {@link Choice#takeEntered} began. */
    public void leave() {
        entered.decrementAndGet();
    }

    /** Counts an at-least-once copy as it is made, or with -1 once it has ended. */
    public void countOpenCopies(int more) {
        openCopies.addAndGet(more);
    }

    /** Whether a publisher is about to send it an event. */
    public boolean isEntered() {
        return entered.get() > 0;
    }

    /** Whether it has finished or given back every event that this member has sent it, and no other is about to go. */
    public boolean isDrained() {
        return isDrainedBut(() -> 0);
    }

    /** The same, but for some at-least-once copies. What at-most-once copies were about is not known any more. */
    public boolean isDrainedBut(IntSupplier spared) {
        if (isEntered()) {
            return false;
        }
        Outlet known = outlet;
        if (known != null && known.hasAtMostOnce()) {
            return false;
        }
        // Read first: a copy that ends meanwhile is then missing from those that are spared, and not from the open
        // ones.
        int open = openCopies.get();
        return open == 0 || open == spared.getAsInt();
    }

    void enter() {
        entered.incrementAndGet();
    }

    LoadWindow window() {
        return window;
    }

    Outlet holding(GroupQueue queue, GroupQueues queues) {
        HoldingOutlet known = holding;
        if (known == null || !known.leadsTo(queue)) {
            synchronized (this) {
                known = holding;
                if (known == null || !known.leadsTo(queue)) {
                    known = new HoldingOutlet(this, queue, queues);
                    holding = known;
                }
            }
        }
        return known;
    }

    /** Says which clause of its filter the event fails, if any. */
    public Optional<String> mismatch(BrokerEvent event) {
        return filter == null ? Optional.empty() : filter.mismatch(event);
    }

    public boolean wants(BrokerEvent event) {
        return filter == null || filter.matches(event);
    }

    /** Whether it wants at least what an entry of its group does. */
    boolean covers(SubscriptionEntry other) {
        return entry.filter().isEmpty() || entry.filter().equals(other.filter());
    }

    /** Whether at-least-once events that are published on another member are owed to it. */
    boolean isOwedEvents() {
        return !entry.data() && entry.role() == SubscriptionEntry.Role.LISTENER && policy.kind() != Policy.Kind.LOCAL;
    }

    @Nullable
    CompiledFilter filter() {
        return filter;
    }

    @Nullable
    Subscription localSubscription() {
        return localInstance == null ? null : localInstance.subscription();
    }

    long seed() {
        return seed;
    }

    LocalInstance.@Nullable OwnSelector selector() {
        return localInstance == null ? null : localInstance.selector();
    }

    /** It has left the registry. A local instance's outlet is closed by its registration. */
    void close() {
        synchronized (this) {
            closed = true;
        }
        if (link != null) {
            Stream.of(outlet, relay).filter(Objects::nonNull).forEach(way -> way.close(closingReason()));
        }
    }

    private Counter closingReason() {
        return isReachable() ? Counter.DROPPED_CLOSED : Counter.DROPPED_UNREACHABLE;
    }

    private synchronized Outlet open(boolean toRelay) {
        Outlet way = toRelay ? relay : outlet;
        if (way == null) {
            way = requireNonNull(link)
                    .outlet(LocalInstance.channel(entry.number(), toRelay), id(), shape(entry, toRelay));
            if (closed) {
                way.close(closingReason());
            }
            if (toRelay) {
                relay = way;
            } else {
                outlet = way;
            }
        }
        return way;
    }

    /** A relay serves a whole group, so one instance's wish to drop events does not apply to it. */
    public static QueueShape relayShape(QueueShape shape) {
        return new QueueShape(shape.capacity(), shape.slotBytes(), Overflow.WAIT);
    }

    private static QueueShape shape(SubscriptionEntry entry, boolean ofRelay) {
        return ofRelay ? relayShape(entry.shape()) : entry.shape();
    }

    @Override
    public String toString() {
        return id();
    }
}
