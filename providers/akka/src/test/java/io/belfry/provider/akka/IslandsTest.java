package io.belfry.provider.akka;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.provider.akka.Signal.Greeting;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IslandsTest {
    private static final Islands.Move STAY = new Islands.Stay();

    private final Islands islands = new Islands();

    @Test
    void ofNodesInNoClusterOnlyTheLowestFoundsOne() {
        assertThat(islands.next(node(1), List.of(node(2), node(3)), true)).isEqualTo(new Islands.Found());
        assertThat(islands.next(node(2), List.of(node(1), node(3)), true)).isEqualTo(STAY);
    }

    @Test
    void aNodeThatHearsNobodyFoundsNothing() {
        assertThat(islands.next(node(1), List.of(), true)).isEqualTo(STAY);
    }

    @Test
    void aNewcomerListensForTheMissingAndThenJoinsTheLargestIsland() {
        var heard = List.of(node(2, 2L), node(3, 3L, 4L));
        for (int tick = 0; tick < Islands.LISTEN_TICKS; tick++) {
            assertThat(islands.next(node(1), heard, false)).isEqualTo(STAY);
        }
        assertThat(islands.next(node(1), heard, false)).isEqualTo(new Islands.Join(3));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNodeThatGetsIntoNoClusterTriesANewActorSystem(boolean hearsOne) {
        List<Greeting> heard = hearsOne ? List.of(node(2, 2L)) : List.of();
        for (int tick = 0; tick < Islands.PATIENCE_TICKS; tick++) {
            assertThat(islands.next(node(1), heard, false)).isNotEqualTo(new Islands.Retry());
        }
        assertThat(islands.next(node(1), heard, false)).isEqualTo(new Islands.Retry());
    }

    @Test
    void aNodeThatListsNobodyKeepsItsActorSystem() {
        for (int tick = 0; tick <= Islands.PATIENCE_TICKS; tick++) {
            assertThat(islands.next(node(1), List.of(), true)).isEqualTo(STAY);
        }
    }

    @Test
    void theSmallerIslandGivesWayAndOfEqualsExactlyOne() {
        assertThat(islands.next(node(1, 1L), List.of(node(2, 2L, 3L)), true)).isEqualTo(new Islands.GiveWay("n2"));
        assertThat(islands.next(node(2, 2L, 3L), List.of(node(1, 1L)), true)).isEqualTo(STAY);
        assertThat(islands.next(node(2, 2L), List.of(node(1, 1L)), true)).isEqualTo(new Islands.GiveWay("n1"));
        assertThat(islands.next(node(1, 1L), List.of(node(2, 2L)), true)).isEqualTo(STAY);
    }

    @Test
    void viewsThatOverlapGetTimeToAgree() {
        var self = node(1, 1L, 2L);
        var heard = List.of(node(3, 1L, 2L, 3L));
        for (int tick = 0; tick < Islands.GOSSIP_TICKS; tick++) {
            assertThat(islands.next(self, heard, true)).isEqualTo(STAY);
        }
        assertThat(islands.next(self, heard, true)).isEqualTo(new Islands.GiveWay("n3"));
    }

    private static Greeting node(long uid, Long... members) {
        var uids = Set.of(members);
        var rank = uids.isEmpty() ? new Rank(1, uid) : new Rank(uids.size(), Collections.min(uids));
        return new Greeting("test", "n" + uid, uid, uids, rank, false);
    }
}
