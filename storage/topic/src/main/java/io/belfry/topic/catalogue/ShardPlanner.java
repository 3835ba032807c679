package io.belfry.topic.catalogue;

import static io.belfry.topic.catalogue.ShardCatalogue.invalid;
import static io.belfry.topic.catalogue.StorageMembers.REPLICAS;

import io.belfry.log.internal.LogSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the members for shards, and the shards for topics. Every replica chooses alike, so these rules are part of the format. */
public record ShardPlanner(ShardCatalogue catalogue, StorageMembers members) {
    /** Whether {@link #plan} would change anything. */
    public boolean hasWork() {
        return lacksShard()
                || catalogue.shards().stream().anyMatch(shard -> addition(shard).isPresent())
                || !forgotten().isEmpty()
                || newcomer().isPresent();
    }

    /** Gives a large cluster a shard for each member, each shard that is short of replicas one more, and a new member its share. */
    public void plan() {
        for (String member : forgotten()) {
            catalogue.setDrained(member, false);
            catalogue.filled().remove(member);
        }
        while (lacksShard()) {
            addShard();
        }
        for (Shard shard : List.copyOf(catalogue.shards())) {
            addition(shard).ifPresent(member -> catalogue.replace(shard.on(exchanged(shard, "", Optional.of(member)))));
        }
        for (Optional<String> member = newcomer(); member.isPresent(); member = newcomer()) {
            fill(member.get());
        }
    }

    /** Adds a shard on these members or, with none, on those that have the fewest replicas. */
    public void create(String name, List<String> wanted) {
        wanted.forEach(this::requireMember);
        catalogue.add(
                name,
                wanted.isEmpty() ? leastLoaded() : wanted,
                wanted.isEmpty() ? REPLICAS : wanted.size(),
                !wanted.isEmpty(),
                members.nonce());
    }

    /** The shards for a new topic's partitions, the least loaded of those that have a majority. It makes those that are missing. */
    public List<String> place(PlacementWish wish) {
        plan();
        List<String> chosen = new ArrayList<>();
        if (!wish.shard().isEmpty()) {
            chosen.add(
                    wish.shard().equals(LogSettings.DEFAULT_SHARD)
                            ? wish.shard()
                            : catalogue.require(wish.shard()).name());
        }
        int count = Math.max(1, wish.partitions());
        List<String> live = fullSized()
                .filter(shard -> shard.hasMajorityAmong(members.reachable()))
                .map(Shard::name)
                .toList();
        // A member that has just started reaches nobody, and so cannot tell.
        boolean blind = 2 * members.reachable().size() <= members.all().size();
        List<String> usable = blind ? fullSized().map(Shard::name).toList() : live;
        boolean withDefault = !members.isLarge() || (usable.isEmpty() && count == 1);
        chosen.addAll(
                Stream.concat(withDefault ? Stream.of(LogSettings.DEFAULT_SHARD) : Stream.empty(), usable.stream())
                        .filter(shard -> !shard.equals(wish.shard()))
                        .sorted(Comparator.comparingInt(catalogue::topicsOn))
                        .limit(count - (long) chosen.size())
                        .toList());
        catalogue.requireRoom(count - chosen.size());
        while (chosen.size() < count) {
            chosen.add(addShard());
        }
        return List.copyOf(chosen);
    }

    /** Asking again for a move that is under way changes nothing. */
    public void move(String name, String from, String to) {
        Shard shard = requireFounded(catalogue.require(name));
        requireMember(to);
        if (shard.replicas().contains(to)
                && !shard.replicas().contains(from)
                && shard.voters().contains(from)) {
            return;
        }
        if (!shard.replicas().contains(from) || shard.replicas().contains(to)) {
            throw invalid("The shard " + name + " is on " + String.join(", ", shard.replicas())
                    + ". Move it from one of those to another member.");
        }

        catalogue.replace(shard.on(exchanged(shard, from, Optional.of(to))).pinnedAt(shard.size()));
    }

    /** Gives a shard a replica more on a member, or takes that one away. */
    public void resize(String name, String member, boolean holds) {
        Shard shard = requireFounded(catalogue.require(name));
        if (holds) {
            requireMember(member);
        }
        List<String> replicas = exchanged(shard, member, Optional.of(member).filter(added -> holds));
        if (replicas.isEmpty()) {
            throw invalid(member + " is the only voter. Add another first.");
        }
        catalogue.replace(shard.on(replicas).pinnedAt(replicas.size()));
    }

    /** Moves all of a member's replicas to others, and gives it no new ones. With {@code mayShrink}, a shard that no other can take goes on with fewer. */
    public void drain(String member, boolean mayShrink) {
        List<Shard> held = catalogue.shards().stream()
                .filter(shard -> shard.replicas().contains(member))
                .toList();
        if (held.isEmpty()
                && catalogue.shards().stream().noneMatch(shard -> shard.voters().contains(member))) {
            requireMember(member);
        }
        for (Shard shard : held) {
            if (successor(requireFounded(shard)).isEmpty()
                    && (!mayShrink || shard.replicas().size() == 1)) {
                throw invalid("No other member can take the replica of " + shard.name() + " from " + member
                        + ". Add or start one first.");
            }
        }
        catalogue.setDrained(member, true);
        held.forEach(shard -> catalogue.replace(shard.on(exchanged(shard, member, successor(shard)))));
    }

    /** Lets a drained member have replicas again. */
    public void enlist(String member) {
        catalogue.setDrained(member, false);
        plan();
    }

    private boolean lacksShard() {
        int candidates = candidates().size();
        return members.isLarge()
                && candidates >= REPLICAS
                && fullSized().count() < candidates
                && catalogue.shards().size() < ShardCatalogue.MAX_SHARDS;
    }

    /** A shard that an operator has given fewer replicas takes only the topics that name it. */
    private Stream<Shard> fullSized() {
        return catalogue.shards().stream().filter(shard -> shard.size() >= REPLICAS);
    }

    private Optional<String> addition(Shard shard) {
        return shard.isSettled() && shard.replicas().size() < shard.size() ? successor(shard) : Optional.empty();
    }

    /** The members that are off the list. A later one of that name starts afresh. */
    private List<String> forgotten() {
        return Stream.concat(catalogue.drained().stream(), catalogue.filled().stream())
                .filter(member -> !members.listed().contains(member) && replicasOn(member) == 0)
                .toList();
    }

    /** A member that has yet to get its share, unless a move is under way: they go one at a time. */
    private Optional<String> newcomer() {
        return members.isLarge()
                        && !catalogue.shards().isEmpty()
                        && catalogue.shards().stream().allMatch(Shard::isSettled)
                ? candidates().stream()
                        .filter(member -> !catalogue.filled().contains(member))
                        .findFirst()
                : Optional.empty();
    }

    /** Moves one replica from the member that has most, or notes that none has two more than the newcomer. */
    private void fill(String newcomer) {
        for (String donor : candidates().stream()
                .sorted(Comparator.comparingLong(this::replicasOn).reversed())
                .toList()) {
            for (Shard shard : catalogue.shards()) {
                if (replicasOn(donor) > replicasOn(newcomer) + 1
                        && !shard.pinned()
                        && shard.replicas().contains(donor)
                        && !shard.replicas().contains(newcomer)) {
                    catalogue.replace(shard.on(exchanged(shard, donor, Optional.of(newcomer))));
                    return;
                }
            }
        }
        catalogue.filled().add(newcomer);
    }

    private String addShard() {
        String name = IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> "shard-" + number)
                .filter(free -> !catalogue.isTaken(free))
                .findFirst()
                .orElseThrow();
        create(name, List.of());
        return name;
    }

    /** An absent member is taken sooner than a shard is made with too few replicas. */
    private List<String> leastLoaded() {
        List<String> candidates = candidates();
        return members.all().stream()
                .sorted(Comparator.comparing(
                                (String member) -> catalogue.drained().contains(member))
                        .thenComparing(member -> !candidates.contains(member))
                        .thenComparingLong(this::replicasOn))
                .limit(REPLICAS)
                .toList();
    }

    private Optional<String> successor(Shard shard) {
        return candidates().stream()
                .filter(member -> !shard.replicas().contains(member))
                .sorted(Comparator.comparingLong(this::replicasOn))
                .findFirst();
    }

    private List<String> candidates() {
        return members.all().stream()
                .filter(member -> members.reachable().contains(member)
                        && !catalogue.drained().contains(member))
                .toList();
    }

    private long replicasOn(String member) {
        return catalogue.shards().stream()
                .filter(shard -> shard.replicas().contains(member))
                .count();
    }

    private void requireMember(String member) {
        if (!members.all().contains(member)) {
            throw invalid(member + " is not a member that runs belfry-data. Those are "
                    + String.join(", ", members.all()) + ".");
        }
    }

    /** Its first voters must agree on who they are. */
    private static Shard requireFounded(Shard shard) {
        if (!shard.isFounded()) {
            throw invalid("The shard " + shard.name() + " has never had a leader. Start "
                    + String.join(", ", shard.replicas()) + ", or delete it.");
        }
        return shard;
    }

    private static List<String> exchanged(Shard shard, String from, Optional<String> to) {
        return Stream.concat(shard.replicas().stream().filter(member -> !member.equals(from)), to.stream())
                .toList();
    }
}
