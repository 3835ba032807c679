package io.belfry.provider.akka;

import akka.actor.AbstractActorWithTimers;
import akka.actor.Address;
import akka.cluster.Cluster;
import akka.cluster.ClusterEvent.ClusterDomainEvent;
import akka.cluster.ClusterEvent.CurrentClusterState;
import akka.cluster.ClusterEvent.MemberEvent;
import akka.cluster.ClusterEvent.ReachabilityEvent;
import akka.cluster.Member;
import akka.event.Logging;
import akka.remote.artery.QuarantinedEvent;
import akka.remote.artery.ThisActorSystemQuarantinedEvent;
import io.belfry.provider.akka.Signal.Farewell;
import io.belfry.provider.akka.Signal.Greeting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This member's one actor. It hands arriving frames to the broker, and greets the other nodes to learn their names,
 * their actors and which Akka cluster to be in. It stops when its actor system has to be replaced.
 */
final class AkkaPubSubActor extends AbstractActorWithTimers {
    static final String NAME = "pubsub";

    private static final Logger LOG = LoggerFactory.getLogger(AkkaPubSubActor.class);
    private static final int SEARCH_TICKS = Ticks.inSeconds(1);
    private static final int ABSENT_TICKS = Ticks.inSeconds(5);
    private static final int KEEP_IN_TOUCH_TICKS = Ticks.inSeconds(10);

    private record Tick() {}

    private final Cluster cluster = Cluster.get(getContext().getSystem());
    private final long uid = cluster.selfUniqueAddress().longUid();
    private final Islands islands = new Islands();
    private final Downing downing = new Downing(cluster);

    private final String clusterName;
    private final String name;
    private final AkkaAddressBook addresses;
    private final AkkaLinks links;
    private final Problems problems;
    private final Runnable onStop;
    private final AkkaPeers peers;

    private List<Member> members = List.of();
    private Set<Member> missed = Set.of();
    private AkkaRoster roster;
    private long now;

    AkkaPubSubActor(
            String clusterName,
            String name,
            AkkaAddressBook addresses,
            AkkaLinks links,
            Problems problems,
            Runnable onStop) {
        this.clusterName = clusterName;
        this.name = name;
        this.addresses = addresses;
        this.links = links;
        this.problems = problems;
        this.onStop = onStop;
        peers = new AkkaPeers(clusterName);
        roster = AkkaRoster.of(cluster, name, members, missed, peers);
    }

    @Override
    public void preStart() {
        cluster.subscribe(getSelf(), MemberEvent.class, ReachabilityEvent.class);
        var events = getContext().getSystem().getEventStream();
        events.subscribe(getSelf(), QuarantinedEvent.class);
        events.subscribe(getSelf(), ThisActorSystemQuarantinedEvent.class);
        events.subscribe(getSelf(), Logging.Error.class);
        getTimers().startTimerWithFixedDelay(Tick.class, new Tick(), Ticks.INTERVAL);
    }

    @Override
    public void postStop() {
        try {
            links.replace(getSelf(), Map.of());
            // Artery flushes its queues before it shuts down.
            peers.present().forEach(peer -> peer.actor().tell(new Farewell(uid), getSelf()));
        } finally {
            onStop.run();
        }
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder()
                .match(byte[].class, this::onFrame)
                .match(Tick.class, tick -> onTick())
                .match(Greeting.class, this::onGreeting)
                .match(Farewell.class, this::onFarewell)
                .match(ClusterDomainEvent.class, event -> cluster.sendCurrentClusterState(getSelf()))
                .match(CurrentClusterState.class, this::onMembers)
                .match(
                        QuarantinedEvent.class,
                        event -> peers.quarantined(event.uniqueAddress().address(), now))
                .match(ThisActorSystemQuarantinedEvent.class, event -> startAnew("another member has removed it"))
                .match(Logging.Error.class, this::onError)
                .build();
    }

    private void onFrame(byte[] frame) {
        String member = roster.senders().get(getSender());
        if (member != null) {
            links.receive(member, frame);
        }
    }

    private void onGreeting(Greeting greeting) {
        Address from = getSender().path().address();
        if (from.hasLocalScope()) {
            return;
        }
        peers.greeted(getSender(), greeting, now);
        if (greeting.wantsReply()) {
            greet(from, false);
        }
        review();
    }

    /**
     * Artery restarts a failed inbound stream, but a connection can stay attached to the old one, unnoticed by either end.
     * One cause is a first handshake that takes longer than Artery keeps an unused association.
     */
    private void onError(Logging.Error error) {
        if (String.valueOf(error.message()).startsWith("Error in stage [akka.remote.artery.Inbound")) {
            startAnew("its inbound stream has failed");
        }
    }

    private void onFarewell(Farewell farewell) {
        peers.left(farewell.uid());
        review();
    }

    private void onMembers(CurrentClusterState state) {
        members = StreamSupport.stream(state.getMembers().spliterator(), false)
                .sorted(Member.ageOrdering())
                .toList();
        missed = state.getUnreachable();
        review();
    }

    private void onTick() {
        boolean downed = !members.isEmpty() && !roster.uids().contains(uid);
        if (downed || cluster.isTerminated()) {
            startAnew("it was marked as down");
            return;
        }
        Map<Address, String> listed = addresses.listed();
        peers.forgetSilent(roster.uids(), now);
        review();
        greetThoseDue(listed);
        downing.tick(members);
        move(listed.keySet());
        problems.set(
                Problems.Source.PEERS,
                Stream.concat(roster.clashes().stream(), peers.misplaced(listed).stream())
                        .sorted()
                        .toList());
        now++;
    }

    private void greetThoseDue(Map<Address, String> listed) {
        Set<Address> answering =
                peers.recent(now).stream().map(AkkaPeer::address).collect(Collectors.toSet());
        for (Address address : known(listed)) {
            boolean inTouch = roster.inTouch().contains(address);
            // Each greeting to an absent node costs a failed connection, and a node that starts will greet us first.
            int searchTicks = now < ABSENT_TICKS || answering.contains(address) ? SEARCH_TICKS : ABSENT_TICKS;
            if (now % (inTouch ? KEEP_IN_TOUCH_TICKS : searchTicks) == 0) {
                greet(address, !inTouch);
            }
        }
    }

    private void review() {
        Set<Long> before = roster.uids();
        roster = AkkaRoster.of(cluster, name, members, missed, peers);
        if (!roster.uids().equals(before)) {
            // Ahead of any frame, so that its receiver already knows us as a member.
            known(addresses.listed()).forEach(address -> greet(address, true));
        }
        links.replace(getSelf(), roster.receivers());
    }

    private void move(Set<Address> listed) {
        var greetings = new ArrayList<Greeting>();
        var unheard = new HashSet<>(listed);
        for (AkkaPeer peer : peers.recent(now)) {
            greetings.add(peer.greeting());
            unheard.remove(peer.address());
        }
        Islands.Move move = islands.next(greeting(false), greetings, unheard.isEmpty());
        if (move instanceof Islands.Found) {
            cluster.join(cluster.selfAddress());
        } else if (move instanceof Islands.Join join) {
            AkkaPeer contact = peers.ours(join.uid());
            if (contact != null) {
                cluster.join(contact.address());
            }
        } else if (move instanceof Islands.GiveWay giveWay) {
            startAnew(giveWay.member() + " is in a cluster that formed apart from its own");
        } else if (move instanceof Islands.Retry) {
            // Not for the operator: it also happens while all others are simply down.
            LOG.debug("Member {} has got into no cluster, and tries a new actor system", name);
            getContext().stop(getSelf());
        }
    }

    private Set<Address> known(Map<Address, String> listed) {
        return Stream.concat(listed.keySet().stream(), members.stream().map(Member::address))
                .filter(address -> !address.equals(cluster.selfAddress()) && peers.mayGreet(address))
                .collect(Collectors.toSet());
    }

    /** By path, not by reference, so that it reaches whichever actor system is at that address now. */
    private void greet(Address address, boolean wantsReply) {
        getContext().actorSelection(address + "/user/" + NAME).tell(greeting(wantsReply), getSelf());
    }

    private Greeting greeting(boolean wantsReply) {
        return new Greeting(clusterName, name, uid, roster.uids(), roster.rank(), wantsReply);
    }

    private void startAnew(String reason) {
        LOG.info("Member {} joins again with a new actor system, because {}", name, reason);
        getContext().stop(getSelf());
    }
}
