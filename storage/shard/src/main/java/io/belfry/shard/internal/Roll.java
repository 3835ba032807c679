package io.belfry.shard.internal;

import java.util.List;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.server.RaftConfiguration;

/** Who belongs to the Raft group, by name. */
record Roll(List<String> voters, List<String> nonVoters) {
    static final Roll EMPTY = new Roll(List.of(), List.of());

    static Roll of(RaftConfiguration configuration) {
        return new Roll(names(configuration, RaftPeerRole.FOLLOWER), names(configuration, RaftPeerRole.LISTENER));
    }

    int size() {
        return voters.size() + nonVoters.size();
    }

    boolean contains(String member) {
        return voters.contains(member) || nonVoters.contains(member);
    }

    Roll withVoter(String member) {
        return new Roll(plus(voters, member), nonVoters);
    }

    Roll withNonVoter(String member) {
        return new Roll(voters, plus(nonVoters, member));
    }

    Roll without(String member) {
        return new Roll(minus(voters, member), minus(nonVoters, member));
    }

    /** Asks for a change from this roll, which fails if the leader has another. */
    SetConfigurationRequest.Arguments changeTo(Roll next, ShardSettings settings) {
        return SetConfigurationRequest.Arguments.newBuilder()
                .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                .setServersInCurrentConf(settings.peers(voters))
                .setListenersInCurrentConf(settings.peers(nonVoters))
                .setServersInNewConf(settings.peers(next.voters))
                .setListenersInNewConf(settings.peers(next.nonVoters))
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
