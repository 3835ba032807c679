package io.belfry.provider.hazelcast;

import com.hazelcast.cluster.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/**
 * What nodes outside this one's island have said lately, and what follows from it. Safe for any thread.
 *
 * <p>Hazelcast's own join never ends while a listed node is frozen, and its merge waits five seconds at each absent
 * address in turn. So every node starts as an island, and moves to a better one when it hears of it.
 */
final class OutsideNodes {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long REMEMBERED_NANOS = TimeUnit.SECONDS.toNanos(8);
    private static final int MAX_STRANGERS = 1024;

    private record Word(Island island, long heardAt) {}

    private final Map<Address, Word> words = new HashMap<>();

    synchronized void heard(Island island, long now) {
        Address address = island.witness().address();
        if (words.size() < MAX_STRANGERS || words.containsKey(address)) {
            words.put(address, new Word(island, now));
        }
    }

    /** Forgets those that have joined, or fallen silent. */
    synchronized void forget(Island home, long now) {
        words.keySet().removeIf(home::holds);
        words.values().removeIf(word -> now - word.heardAt() > REMEMBERED_NANOS);
    }

    /** The masters of the other islands of our cluster, which need not be listed here. */
    synchronized List<Address> masters(Island home) {
        return words.values().stream()
                .map(Word::island)
                .filter(island -> island.cluster().equals(home.cluster()))
                .map(island -> island.master().address())
                .toList();
    }

    /** The master of a better island to join, if any. It must have greeted us itself, so that no node leaves for one it cannot reach. */
    synchronized Optional<Address> destination(Island home, long now) {
        return words.values().stream()
                .filter(word -> now - word.heardAt() <= FRESH_NANOS)
                .map(Word::island)
                .filter(island -> island.cluster().equals(home.cluster()))
                .filter(island -> island.witness().equals(island.master()))
                .filter(island -> island.rivalOf(home.witness()).isEmpty())
                // Views that overlap are Hazelcast's to settle, which takes a few heartbeats.
                .filter(island -> island.members().stream().noneMatch(member -> home.holds(member.address())))
                .filter(island -> Island.PRECEDENCE.compare(island, home) < 0)
                .min(Island.PRECEDENCE)
                .map(island -> island.master().address());
    }

    /** Sentences for the operator, sorted so that the same state reads the same. */
    synchronized List<String> problems(Island home, Map<Address, String> listed) {
        Set<String> problems = new TreeSet<>();
        List<Profile> ours = new ArrayList<>(home.members());
        for (Word word : words.values()) {
            Island island = word.island();
            Address address = island.witness().address();
            if (island.cluster().equals(home.cluster())) {
                ours.add(island.witness());
                island.rivalOf(home.witness()).ifPresent(ours::add);
            } else if (listed.containsKey(address)) {
                problems.add(("The node at %s, listed as %s, belongs to cluster %s, not %s, and is ignored."
                                + " Correct the member list or its cluster name.")
                        .formatted(
                                HazelcastAddressBook.text(address),
                                listed.get(address),
                                island.cluster(),
                                home.cluster()));
            }
        }
        Map<String, Set<String>> places = new HashMap<>();
        for (Profile node : ours) {
            String place = HazelcastAddressBook.text(node.address());
            places.computeIfAbsent(node.name(), name -> new TreeSet<>()).add(place);
            String listedAs = listed.getOrDefault(node.address(), node.name());
            if (!listedAs.equals(node.name())) {
                problems.add("The node at %s, listed as %s, calls itself %s. Correct the member list or its name."
                        .formatted(place, listedAs, node.name()));
            }
        }
        places.forEach((name, at) -> {
            if (at.size() > 1) {
                problems.add(("The nodes at %s are both named %s, and the newcomer stays out of the cluster."
                                + " Give it a name of its own.")
                        .formatted(String.join(" and ", at), name));
            }
        });
        return List.copyOf(problems);
    }
}
