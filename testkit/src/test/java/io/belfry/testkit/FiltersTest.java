package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.NotificationFilter;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FiltersTest extends ClusterFixture {
    private static final NotificationFilter EVEN = number("[0-9]*[02468]$");
    private static final NotificationFilter ODD = number("[0-9]*[13579]$");

    @Test
    void aFilterRunsOnThePublisherSoAnUnwantedEventAddsNoByteToTheWire() {
        simulate(2);
        Heard heard = listen(app(2, Selectors.all()).filter(number("-")));
        cluster.settle();
        long idle = bytesSentInTenSeconds(() -> {});

        long flooded = bytesSentInTenSeconds(() -> {
            publish(1, upTo(10_000));
            publish(1, upTo(100), AT_LEAST_ONCE);
        });
        publish(1, List.of(-1));
        cluster.settle();

        // Gossip goes on meanwhile, and one more round of it, with its heartbeats, may fall into either span.
        assertThat(flooded).isLessThan(idle + 200);
        assertThat(count(1, Counter.ENVELOPES_SENT)).isOne();
        assertThat(count(1, Counter.FILTERED)).isEqualTo(10_100);
        assertThat(heard.numbers()).containsExactly(-1);
    }

    @Test
    void aPolicyChoosesAmongTheInstancesWhoseFilterPassed() {
        simulate(3);
        Heard even = listen(app(2, Selectors.roundRobin()).filter(EVEN));
        Heard odd = listen(app(3, Selectors.roundRobin()).filter(ODD));

        publish(1, List.of(2, 4, 6, 1, 3));
        cluster.settle();

        assertThat(even.numbers()).containsExactly(2, 4, 6);
        assertThat(odd.numbers()).containsExactly(1, 3);
    }

    @Test
    void amongManyFiltersEachInstanceStillGetsItsOwnEventsAndTheRestAreCounted() {
        simulate(2);
        List<Heard> own = upTo(20).stream()
                .map(n -> listen(app(1 + n % 2, Selectors.roundRobin()).filter(number(n % 10 + "$"))))
                .toList();
        Heard odd = listen(app(2, Selectors.all()).group("other").filter(ODD));

        upTo(6).forEach(round -> publish(1, upTo(10)));
        cluster.settle();

        upTo(10).forEach(n -> assertThat(Stream.of(n, n + 10).flatMap(place -> own.get(place).numbers().stream()))
                .hasSize(6)
                .containsOnly(n));
        assertThat(odd.numbers()).hasSize(30);
        assertThat(count(1, Counter.FILTERED)).isEqualTo(60 * 18 + 30);
    }

    @Test
    void aForwardingMemberAppliesTheFiltersToo() {
        simulate(3);
        Selector everybody = (event, instances) -> instances;
        Heard two = listen(app(2, everybody).filter(number("2")));
        Heard odd = listen(app(3, everybody).filter(ODD));

        publish(1, upTo(5));
        cluster.settle();

        assertThat(two.numbers()).containsExactly(2);
        assertThat(odd.numbers()).containsExactly(1, 3);
        assertThat(count(1, Counter.ENVELOPES_SENT)).isEqualTo(3);
    }

    @Test
    void aFilterThatDoesNotCompileIsRefusedAtRegistrationAndLeavesNothingBehind() {
        simulate(1);

        assertThatThrownBy(
                        () -> app(1, Selectors.all()).filter(number("a(?=b)")).to(tick -> {}))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("/number");
        assertThat(subscriptionsSeenBy(1)).isEmpty();
    }

    @Test
    void explainSaysWhoWouldGetAnEventAndWhyNotTheOthersWithoutPublishingOrTakingATurn() {
        simulate(3);
        Heard first = listen(app(1, Selectors.roundRobin()).group("a"));
        listen(app(2, Selectors.roundRobin()).group("a"));
        listen(app(3, Selectors.all()).group("b"));
        listen(app(2, Selectors.all()).group("c").filter(EVEN));
        listen(app(2, Selectors.local()).group("d"));
        listen(app(2, (event, instances) -> instances).group("e"));
        spread(node(1).subscribe("other").group("f").to(event -> {}));
        cluster.partition(3);

        List<Verdict> verdicts = cluster.node(1).view().explain(new Tick(7), AT_MOST_ONCE);

        assertThat(verdicts)
                .map(verdict -> verdict.subscription().group() + " " + verdict.cause())
                .containsExactly(
                        "a CHOSEN", "a POLICY", "b UNREACHABLE", "c FILTER", "d POLICY", "e FORWARDED", "f TYPE");
        assertThat(verdicts.get(3).detail()).contains("/number", "7");
        assertThat(count(1, Counter.PUBLISHED) + count(1, Counter.FILTERED)).isZero();
        publish(1, List.of(7));
        cluster.settle();
        assertThat(first.numbers()).containsExactly(7);
    }

    private long bytesSentInTenSeconds(Runnable work) {
        long before = count(1, Counter.FRAME_BYTES);
        work.run();
        cluster.pass(Duration.ofSeconds(10));
        return count(1, Counter.FRAME_BYTES) - before;
    }

    private static NotificationFilter number(String pattern) {
        return NotificationFilter.builder().payload("/number", pattern).build();
    }
}
