package io.belfry.testkit;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Event;
import io.belfry.api.EventType;
import io.belfry.api.Notification;
import io.belfry.api.Selectors;
import io.belfry.api.ValueType;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.PathPattern;
import io.belfry.model.internal.CompiledFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

@WithCluster(nodes = 2, simulated = true)
class ValueTypesTest {
    /** A class of another library. */
    static class Unsigned {
        final long value;

        Unsigned(long value) {
            if (value < 0) {
                throw new IllegalArgumentException("below zero");
            }
            this.value = value;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Unsigned that && value == that.value;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(value);
        }
    }

    @EventType("flow")
    record Flow(Unsigned cookie, Map<Unsigned, List<Unsigned>> next) implements Notification {}

    private static final ValueType<Unsigned> UNSIGNED =
            ValueType.of(Unsigned.class, number -> number.value, text -> new Unsigned(Long.parseLong(text)));

    private final Flow flow = new Flow(new Unsigned(4_000_000_000L), Map.of(new Unsigned(1), List.of(new Unsigned(2))));

    @Test
    void anEventWithAValueTypeIsFilteredKeyedAndCarried(TestCluster cluster) {
        cluster.addValueType(UNSIGNED);
        List<Event<Flow>> heard = new ArrayList<>();
        List<Boolean> gains = new ArrayList<>();
        var registration = cluster.node(2)
                .broker()
                .subscribe(Flow.class)
                .selector(Selectors.owner("/cookie"))
                .filter(CompiledFilter.parse("{\"payload\":{\"/cookie\":\"^4\"}}"))
                .onHandover(change -> gains.add(change.gains(new Unsigned(4_000_000_000L) {})))
                .toEvents(heard::add);
        cluster.await(registration.claim("4000000000"));

        cluster.node(1).broker().publish(flow);
        cluster.settle();

        assertThat(heard).map(Event::notification).containsExactly(flow);
        assertThat(heard.get(0).payload()).isEqualTo(Map.of("cookie", 4_000_000_000L, "next", Map.of("1", List.of(2))));
        assertThat(gains).containsExactly(true);
    }

    @Test
    void treesAndTopicsHoldItToo(TestCluster cluster) {
        cluster.addValueType(UNSIGNED);
        TestNode node = cluster.node(1);
        DataPath path = DataPath.of("flow");
        cluster.await(node.data().newTransaction().put(OPERATIONAL, path, flow).commit());
        cluster.await(node.topics().declare("flows", Map.of()));
        cluster.await(node.topics().push("flows", flow));

        assertThat(cluster.await(node.data().read(OPERATIONAL, path, Flow.class)))
                .contains(flow);
        assertThat(cluster.await(node.data().read(OPERATIONAL, path.child("cookie"), Unsigned.class)))
                .contains(flow.cookie());
        assertThat(cluster.await(node.topics().peek("flows", 1)).get(0).value(Flow.class))
                .isEqualTo(flow);
    }

    @Test
    void aValueThatTheTypeRefusesNamesItsField(TestCluster cluster) {
        cluster.addValueType(UNSIGNED);

        assertThatThrownBy(() -> cluster.node(1).codec().parse("{\"cookie\":-1}", Flow.class))
                .hasMessageContainingAll("at /cookie", "ValueTypesTest$Unsigned", "below zero");
    }

    @Test
    void aMissingOneIsAnErrorAtEachKindOfRegistration(TestCluster cluster) {
        TestNode node = cluster.node(1);
        List<Runnable> registrations = List.of(
                () -> node.broker()
                        .subscribe(Flow.class)
                        .selector(Selectors.all())
                        .to(flow -> {}),
                () -> node.data().watch(OPERATIONAL, PathPattern.parse("/*")).to(Flow.class, changes -> {}),
                () -> node.topics().consume("flows", Flow.class));

        assertThat(registrations)
                .allSatisfy(registration -> assertThatThrownBy(registration::run)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContainingAll("ValueTypesTest$Flow", "at /cookie", "register a ValueType"));
    }

    @Test
    void anEventThatStaysOnItsMemberNeedsNone(TestCluster cluster) {
        List<Flow> heard = new ArrayList<>();
        cluster.node(1).broker().subscribe(Flow.class).to(heard::add);

        cluster.node(1).broker().publish(flow);
        cluster.settle();

        assertThat(heard).containsExactly(flow);
    }

    @Test
    void aClassWithAFormOfItsOwnKeepsIt(TestCluster cluster) {
        assertThatThrownBy(() -> cluster.addValueType(ValueType.of(UUID.class, UUID::hashCode, UUID::fromString)))
                .hasMessageContaining("java.util.UUID has a JSON form already");
    }
}
