package io.belfry.impl.handover;

import static java.util.Objects.requireNonNull;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.link.MemberLink;
import io.belfry.impl.gossip.ClusterVersions;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Ownership;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes the changes of one group's owners through their stages on this member. For the coordinator's thread. */
final class GroupHandover {
    /** For how long it stays after the last question, so that repeated ones get the same answer. */
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long FIRST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int POLLS = 7;

    /** What an unsettled change waits for, and since when nothing has settled. */
    record Wait(String what, long since) {}

    /** How much a paused instance had finished, and since when. */
    private record Mark(long completed, long since) {}

    private final HandoverContext context;
    private final OwnerQueue queue;
    private final LocalOwners owners;
    private final Map<String, HandoverPeer> peers = new TreeMap<>();
    private final Map<GroupInstance, Mark> draining = new HashMap<>();
    private List<KeyedOwner> losers = List.of();
    private List<Long> blocked = List.of();

    // The last change that has reached each stage. Releasing lasts until the losers have heard.
    private long flushed;
    private long releasing;
    private long released;
    private long gained;

    /** The change from which this member's instances start afresh, since others have had their keys; or 0. */
    private long restartAt;

    private long askedAt;
    private int polls;
    private volatile @Nullable Wait wait;

    GroupHandover(HandoverContext context, OwnerQueue queue, LocalOwners owners) {
        this.context = context;
        this.queue = queue;
        this.owners = owners;
        flushed = queue.settled();
        releasing = flushed;
        released = flushed;
        gained = flushed;
        askedAt = context.now() - LINGER_NANOS;
    }

    /** Safe for any thread. */
    @Nullable
    Wait waiting() {
        return wait;
    }

    void onQuestion(MemberLink from, HandoverMessage.Question question) {
        HandoverPeer peer = peerAt(from);
        peer.questions.add(question);
        askedAt = context.now();
        if (question.returned() > peer.returnHandled
                && !queue.current().policy().followsClaims()) {
            peer.returnHandled = question.returned();
            queue.touch();
            restartAt = queue.review();
        }
    }

    void onAnswer(MemberLink from, HandoverMessage.Answer answer) {
        peerAt(from).onAnswer(answer, queue.settled(), context.now());
    }

    /**
     * Goes as far as it can, and returns whether anything is left to do.
     *
     * @param ticked whether to repeat the open questions
     */
    boolean advance(boolean ticked) {
        if (context.routes().routing().coverage().meeting()) {
            // Its instances would gain the keys of those that it has yet to hear of.
            wait = new Wait(
                    "this member to meet the others",
                    wait == null ? context.now() : requireNonNull(wait).since());
            peers.values().forEach(peer -> peer.expect(context.now()));
            return true;
        }
        // An answer may claim only what the change includes, and a question must name all that it does.
        ClusterVersions included = context.registry().versions();
        long latest = queue.review();
        Set<String> hosts =
                queue.numbered().instances().stream().map(GroupInstance::member).collect(Collectors.toSet());
        ClusterVersions named = context.registry().versions();
        reviewPeers(named.peers(), latest);
        blocked = owners.blockedIn(queue.key());

        long settledBefore = queue.settled();
        flush();
        release();
        gain();
        settle();

        boolean open = queue.settled() < latest;
        HandoverMessage.Progress own = new HandoverMessage.Progress(latest, flushed, released, gained);
        for (HandoverPeer peer : peers.values()) {
            peer.questions.match(included, hosts, latest);
            peer.questions.answer(own).ifPresent(progress -> answer(peer, progress));
            if ((open || peer.isPassedOver()) && peer.takeTurnToAsk(latest, ticked)) {
                peer.link.sendControl(new HandoverMessage.Question(
                                queue.key(),
                                latest,
                                List.copyOf(named.buckets().values()),
                                hosts,
                                queue.returnOf(peer.link.member()))
                        .encode());
            }
        }
        Wait before = wait;
        wait = open
                ? new Wait(
                        describe(latest),
                        before == null || queue.settled() > settledBefore ? context.now() : before.since())
                : null;
        return open
                || context.now() - askedAt < LINGER_NANOS
                || peers.values().stream().anyMatch(HandoverPeer::isPassedOver);
    }

    private void reviewPeers(List<MemberLink> links, long latest) {
        peers.values().removeIf(peer -> !links.contains(peer.link));
        for (MemberLink link : links) {
            HandoverPeer peer = peerAt(link);
            if (wait == null) {
                peer.expect(context.now());
            } else if (peer.passOverIfOverdue(latest, context.now(), context.absenceLimit())) {
                passOver(link.member() + ", which does not answer or reaches other instances");
            }
        }
    }

    private void flush() {
        Map<GroupInstance, Long> paused = queue.paused();
        Map<GroupInstance, Long> done = new LinkedHashMap<>(paused);
        done.keySet().removeIf(instance -> !isDone(instance));
        draining.keySet().removeAll(done.keySet());
        flushed = queue.flush(done, context.pendingPublishes());
        if (done.size() < paused.size() && polls < POLLS) {
            context.facilities()
                    .platform()
                    .schedule(() -> context.wake().accept(queue.key()), FIRST_POLL_NANOS << polls++);
        }
    }

    /** Whether a paused instance has finished this member's events of the keys that move, or is not waited for any longer. */
    private boolean isDone(GroupInstance instance) {
        boolean reachable = instance.isReachable();
        if (reachable
                && instance.isDrainedBut(() ->
                        context.pendingPublishes().countOpenAt(instance, event -> queue.staysWith(instance, event)))) {
            return true;
        }
        if (instance.isEntered() || (reachable && !isBlocked(instance))) {
            return false;
        }
        if (reachable) {
            passOver(instance.id() + ", which is blocked");
        } else {
            context.facilities().counters().increment(Counter.PASSED_OVER);
        }
        return true;
    }

    private boolean isBlocked(GroupInstance instance) {
        Outlet outlet = instance.outlet(false);
        Mark mark = draining.get(instance);
        if (mark == null) {
            outlet.askForCredit();
            polls = 0;
        }
        if (mark == null || mark.completed() != outlet.completed()) {
            mark = new Mark(outlet.completed(), context.now());
            draining.put(instance, mark);
        }
        if (instance.isLocal()) {
            return blocked.contains(instance.entry().number());
        }
        HandoverPeer host = peers.get(instance.member());
        // A member of an earlier release does not say, so only this member's own events can show it.
        return host == null
                ? context.now() - mark.since() >= context.absenceLimit()
                : host.isPassedOver() || host.hasBlocked(instance.entry().number());
    }

    private void release() {
        long ready = everywhere(flushed, HandoverMessage.Progress::flushed);
        if (haveLosersHeard() && ready > releasing) {
            released = releasing;
            releasing = ready;
            losers = owners.find(queue.key(), queue.takeLocalLosers(ready));
            losers.forEach(loser -> loser.lose(ready, queue.between(ready, ready)));
        }
        if (haveLosersHeard()) {
            released = releasing;
            losers = List.of();
        }
    }

    private boolean haveLosersHeard() {
        return losers.stream().allMatch(loser -> loser.hasLost() || blocked.contains(loser.number()));
    }

    private void gain() {
        long ready = everywhere(released, HandoverMessage.Progress::released);
        if (ready > gained) {
            boolean restart = gained < restartAt && restartAt <= ready;
            List<Ownership> ownerships = queue.between(ready, releasing);
            owners.of(queue.key()).forEach(owner -> owner.gain(ready, ownerships, restart));
            gained = ready;
        }
    }

    private void settle() {
        long ready = everywhere(gained, HandoverMessage.Progress::gained);
        if (ready > queue.settled()) {
            queue.settle(ready);
            context.facilities().counters().increment(Counter.HANDOVERS);
        }
    }

    /** The last change that every member has taken through a stage. */
    private long everywhere(long own, ToLongFunction<HandoverMessage.Progress> stage) {
        return queue.stopAtOrBefore(peers.values().stream()
                .map(HandoverPeer::progress)
                .mapToLong(stage)
                .reduce(own, Math::min));
    }

    private void answer(HandoverPeer peer, HandoverMessage.Progress progress) {
        long version = requireNonNull(context.registry().versions().buckets().get(context.self()))
                .version();
        peer.link.sendControl(new HandoverMessage.Answer(queue.key(), version, progress, blocked).encode());
    }

    private String describe(long latest) {
        if (!draining.isEmpty()) {
            return draining.keySet().stream()
                            .map(GroupInstance::id)
                            .sorted()
                            .limit(5)
                            .collect(Collectors.joining(", ")) + " to finish its events";
        }
        if (!losers.isEmpty()) {
            return SubscriptionEntry.idOf(context.self(), losers.get(0).number()) + " to let go of its keys";
        }
        String behind = peers.values().stream()
                .filter(peer -> peer.progress().gained() < latest)
                .map(peer -> peer.link.member())
                .collect(Collectors.joining(", "));
        return (behind.isEmpty() ? context.self() : behind) + " to hand over";
    }

    private void passOver(String whom) {
        context.facilities().counters().increment(Counter.PASSED_OVER);
        context.facilities()
                .warnings()
                .warn(
                        "handover " + queue.key().name(),
                        "The handover of group " + queue.key().name() + " goes on without " + whom + ".");
    }

    private HandoverPeer peerAt(MemberLink link) {
        return requireNonNull(peers.compute(
                link.member(),
                (member, known) ->
                        known != null && known.link.equals(link) ? known : new HandoverPeer(link, context.now())));
    }
}
