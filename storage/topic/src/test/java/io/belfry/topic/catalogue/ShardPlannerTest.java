package io.belfry.topic.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShardPlannerTest {
    private static final List<String> FOUR = List.of("a", "b", "c", "d");
    private static final List<String> THREE = List.of("a", "b", "c");

    private final ShardCatalogue catalogue = new ShardCatalogue();

    @BeforeEach
    void drainTheLastOfFour() {
        planner(FOUR, FOUR).plan();
        settle();
        planner(FOUR, FOUR).drain("d", true);
        settle();
    }

    @Test
    void aDrainedMemberGetsNoReplicaAfterAMomentOutsideTheDefaultShard() {
        planner(FOUR, THREE).plan();
        planner(FOUR, FOUR).plan();

        assertThat(catalogue.shards())
                .hasSize(4)
                .allMatch(shard -> !shard.replicas().contains("d"));
    }

    @Test
    void aMemberThatWasOffTheListStartsAfresh() {
        planner(THREE, THREE).plan();
        planner(FOUR, FOUR).plan();

        assertThat(catalogue.shards()).anyMatch(shard -> shard.replicas().contains("d"));
    }

    private ShardPlanner planner(List<String> listed, List<String> following) {
        return new ShardPlanner(catalogue, new StorageMembers(listed, following, following, 1));
    }

    private void settle() {
        List.copyOf(catalogue.shards()).forEach(shard -> catalogue.settle(shard.name(), shard.id(), shard.replicas()));
    }
}
