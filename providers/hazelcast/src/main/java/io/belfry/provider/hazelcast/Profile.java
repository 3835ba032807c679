package io.belfry.provider.hazelcast;

import com.hazelcast.cluster.Address;
import com.hazelcast.cluster.Member;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A node, as the others know it.
 *
 * @param since when its session opened, by its own clock
 */
record Profile(String name, Address address, long since) {
    private static final String NAME = "belfry.name";
    private static final String SINCE = "belfry.since";

    /** Returns nothing for a Hazelcast member that is not Belfry's. */
    static Optional<Profile> of(Member member) {
        String name = member.getAttribute(NAME);
        String since = member.getAttribute(SINCE);
        return name == null || since == null || !since.matches("\\d{1,18}")
                ? Optional.empty()
                : Optional.of(new Profile(name, member.getAddress(), Long.parseLong(since)));
    }

    Map<String, String> attributes() {
        return new HashMap<>(Map.of(NAME, name, SINCE, Long.toString(since)));
    }

    boolean isNamesakeOf(Profile other) {
        return name.equals(other.name) && !address.equals(other.address);
    }
}
