package io.belfry.impl.handover;

import static java.util.Objects.requireNonNull;

import io.belfry.dispatcher.internal.link.MemberIdentity;
import io.belfry.dispatcher.internal.link.MemberLink;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.impl.gossip.ClusterVersions;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.publishing.PendingPublishes;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.GroupQueues;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.SerialTask;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the handovers of all groups on this member, on one thread at a time. Safe for any thread. */
public final class HandoverCoordinator {
    /** The first number of each control message that belongs to a handover. */
    public static final int TOPIC = 3;

    /** More are dropped, and made up for by the next question. */
    private static final int MAX_MESSAGES = 16_384;

    private static final long LONGEST_TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private record Received(MemberLink from, HandoverMessage message) {}

    private final HandoverContext context;
    private final GroupQueues queues;
    private final LocalOwners owners;
    private final SerialTask task;
    private final Queue<Received> messages = new LinkedBlockingQueue<>(MAX_MESSAGES);
    private final Set<GroupKey> due = ConcurrentHashMap.newKeySet();
    private final Map<GroupKey, GroupHandover> active = new ConcurrentHashMap<>();
    private final AtomicBoolean ticked = new AtomicBoolean();
    private final AtomicLong clock = new AtomicLong();
    private long lastTick;

    public HandoverCoordinator(
            MemberIdentity self,
            Facilities facilities,
            Supplier<Settings> settings,
            GlobalSubscriptionRegistry registry,
            RoutingUpdater routes,
            PendingPublishes pendingPublishes) {
        context = new HandoverContext(
                self.member(), facilities, settings, registry, routes, pendingPublishes, clock::get, this::wake);
        queues = routes.queues();
        owners = new LocalOwners(context, self.incarnation());
        task = new SerialTask(facilities.platform().listeners(), this::run);
        lastTick = facilities.platform().nanoTime();
    }

    public LocalOwners owners() {
        return owners;
    }

    /** A group's owners have changed, or one of its instances has come further. Never blocks. */
    public void wake(GroupKey group) {
        due.add(group);
        task.signal();
    }

    public void onMessage(MemberLink from, FrameReader in) {
        HandoverMessage message = HandoverMessage.read(in);
        if (message != null && messages.offer(new Received(from, message))) {
            task.signal();
        }
    }

    /** For the timer's thread. */
    public void tick() {
        long now = context.facilities().platform().nanoTime();
        clock.addAndGet(Math.min(now - lastTick, LONGEST_TICK_NANOS));
        lastTick = now;
        owners.tick();
        if (!active.isEmpty()) {
            ticked.set(true);
            task.signal();
        }
    }

    /** What a group waits for before its events can go to their owners, and for how long it has, if it does. */
    public Optional<Map.Entry<String, Duration>> waitOf(GroupKey group) {
        return Optional.ofNullable(active.get(group))
                .map(GroupHandover::waiting)
                .or(() -> owners.leaseWaitOf(group))
                .map(wait -> Map.entry(wait.what(), Duration.ofNanos(clock.get() - wait.since())));
    }

    private void run() {
        Set<GroupKey> groups = new LinkedHashSet<>();
        for (int left = messages.size(); left > 0; left--) {
            Received received = messages.remove();
            handle(received.from(), received.message());
            groups.add(received.message().group());
        }
        for (GroupKey group : List.copyOf(due)) {
            due.remove(group);
            if (handoverOf(group) != null) {
                groups.add(group);
            }
        }
        boolean again = ticked.getAndSet(false);
        for (GroupKey group : again ? active.keySet() : groups) {
            GroupHandover handover = active.get(group);
            if (handover != null && !handover.advance(again)) {
                active.remove(group);
                queues.retire(group);
            }
        }
    }

    private void handle(MemberLink from, HandoverMessage message) {
        ClusterVersions known = context.registry().versions();
        if (!known.peers().contains(from)) {
            return;
        }
        if (message instanceof HandoverMessage.Answer answer) {
            GroupHandover handover = active.get(answer.group());
            if (handover != null && versionOf(from.member(), known) >= answer.version()) {
                handover.onAnswer(from, answer);
            }
        } else if (message instanceof HandoverMessage.Question question) {
            GroupHandover handover = handoverOf(question.group());
            if (handover != null) {
                handover.onQuestion(from, question);
            } else if (question.isSeenBy(known, Set.of())) {
                from.sendControl(new HandoverMessage.Answer(
                                question.group(),
                                versionOf(context.self(), known),
                                HandoverMessage.Progress.all(question.change()),
                                List.of())
                        .encode());
            }
        }
    }

    private @Nullable GroupHandover handoverOf(GroupKey group) {
        OwnerQueue queue = queues.ownersOf(group);
        return queue == null
                ? null
                : active.computeIfAbsent(group, unused -> new GroupHandover(context, queue, owners));
    }

    private static long versionOf(String member, ClusterVersions known) {
        return requireNonNull(known.buckets().get(member)).version();
    }
}
