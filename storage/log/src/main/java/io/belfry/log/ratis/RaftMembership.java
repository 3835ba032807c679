package io.belfry.log.ratis;

import io.belfry.log.internal.LogSettings;
import java.util.List;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.server.RaftConfiguration;

/** Who belongs to the Raft group, by name. */
public record RaftMembership(List<String> voters, List<String> nonVoters) {
    static final RaftMembership EMPTY = new RaftMembership(List.of(), List.of());

    static RaftMembership of(RaftConfiguration configuration) {
        return new RaftMembership(
                names(configuration, RaftPeerRole.FOLLOWER), names(configuration, RaftPeerRole.LISTENER));
    }

    public int size() {
        return voters.size() + nonVoters.size();
    }

    public boolean contains(String member) {
        return voters.contains(member) || nonVoters.contains(member);
    }

    public RaftMembership withVoter(String member) {
        return new RaftMembership(plus(voters, member), nonVoters);
    }

    public RaftMembership withNonVoter(String member) {
        return new RaftMembership(voters, plus(nonVoters, member));
    }

    public RaftMembership without(String member) {
        return new RaftMembership(minus(voters, member), minus(nonVoters, member));
    }

    /** Asks for a change from this membership, which fails if the leader has another. */
    SetConfigurationRequest.Arguments changeTo(RaftMembership next, LogSettings settings) {
        return SetConfigurationRequest.Arguments.newBuilder()
                .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                .setServersInCurrentConf(PeerClient.addressesOf(settings, voters))
                .setListenersInCurrentConf(PeerClient.addressesOf(settings, nonVoters))
                .setServersInNewConf(PeerClient.addressesOf(settings, next.voters))
                .setListenersInNewConf(PeerClient.addressesOf(settings, next.nonVoters))
                .build();
    }

    private static List<String> names(RaftConfiguration configuration, RaftPeerRole role) {
        return configuration.getCurrentPeers(role).stream()
                .map(peer -> peer.getId().toString())
                .sorted()
                .toList();
    }

    private static List<String> plus(List<String> names, String name) {
        return Stream.concat(names.stream(), Stream.of(name)).sorted().toList();
    }

    private static List<String> minus(List<String> names, String name) {
        return names.stream().filter(each -> !each.equals(name)).toList();
    }
}
