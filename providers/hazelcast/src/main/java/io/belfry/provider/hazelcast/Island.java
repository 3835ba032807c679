package io.belfry.provider.hazelcast;

import com.hazelcast.cluster.Address;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One Hazelcast cluster, as one of its nodes sees it. After a start or a partition there are several of one name.
 *
 * @param members in the order in which they joined, so the first is Hazelcast's master
 */
record Island(String cluster, Profile witness, List<Profile> members) {
    /** Sorts first the island that the others join: the largest, then the oldest master. So a restart seldom moves running nodes. */
    static final Comparator<Island> PRECEDENCE = Comparator.<Island>comparingInt(island -> -island.members.size())
            .thenComparingLong(island -> island.master().since())
            .thenComparing(island -> HazelcastAddressBook.text(island.master().address()));

    Profile master() {
        return members.get(0);
    }

    boolean holds(Address address) {
        return members.stream().anyMatch(member -> member.address().equals(address));
    }

    /** The member that has a right to this node's name, if that is another node. */
    Optional<Profile> rivalOf(Profile node) {
        return members.stream()
                .filter(member -> member.name().equals(node.name()))
                .findFirst()
                .filter(node::isNamesakeOf);
    }
}
