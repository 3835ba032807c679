package io.belfry.model.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FilterIndexTest {
    private static final List<String> PIECES = List.of(
            "a", "a", "b", "b", "1", "-", "\\-", "\\.", ".", "*", "?", "+", "{0}", "{0,2}", "|", "$", "$", "^", "(?i)",
            "(a)", "[ab]", "\n", "true", "\\Q\\E");
    private static final List<Object> VALUES = List.of("a", "a", "b", "A", "1", "-", ".", "\n");

    @Test
    void noFilterThatAnEventPassesIsLeftOut() {
        Random random = new Random(1);
        List<CompiledFilter> filters =
                Stream.generate(() -> filter(random)).limit(3000).toList();
        FilterIndex index = new FilterIndex(filters);
        long leftOut = 0;

        for (int round = 0; round < 300; round++) {
            BrokerEvent event = event(Map.of("x", value(random), "y", value(random)));
            int[] candidates = index.candidates(event);

            assertThat(candidates).isSorted().doesNotHaveDuplicates();
            assertThat(IntStream.range(0, filters.size())
                            .filter(place -> Arrays.binarySearch(candidates, place) < 0
                                    && filters.get(place).matches(event)))
                    .as("left out for %s", event.payload())
                    .isEmpty();
            leftOut += filters.size() - candidates.length;
        }
        assertThat(leftOut).isGreaterThan(300 * 3000 / 4);
    }

    @Test
    void filtersThatDifferInOneValueAreToldApartByIt() {
        List<CompiledFilter> filters = IntStream.range(0, 1000)
                .mapToObj(n -> CompiledFilter.compile(NotificationFilter.builder()
                        .payload("kind", "port")
                        .payload("switch", "^openflow:" + n + "$")
                        .build()))
                .toList();

        assertThat(new FilterIndex(filters).candidates(event(Map.of("kind", "port", "switch", "openflow:71"))))
                .containsExactly(71);
    }

    private static BrokerEvent event(Map<String, Object> payload) {
        return BrokerEvent.of(JsonNotification.of("t", payload), MessageProperties.defaults(), "node-1", 1, 1, 0);
    }

    private static Object value(Random random) {
        return switch (random.nextInt(8)) {
            case 0 -> random.nextInt(13) - 1;
            case 1 -> true;
            default ->
                random.ints(random.nextInt(4), 0, VALUES.size())
                        .mapToObj(i -> VALUES.get(i).toString())
                        .collect(Collectors.joining());
        };
    }

    private static CompiledFilter filter(Random random) {
        while (true) {
            NotificationFilter.Builder filter = NotificationFilter.builder();
            for (int clauses = 1 + random.nextInt(2); clauses > 0; clauses--) {
                filter.payload(
                        List.of("x", "/x", "y", "/z").get(random.nextInt(4)),
                        random.ints(1 + random.nextInt(4), 0, PIECES.size())
                                .mapToObj(PIECES::get)
                                .collect(Collectors.joining()));
            }
            try {
                return CompiledFilter.compile(filter.build());
            } catch (IllegalArgumentException notAPattern) {
                // The next may be one.
            }
        }
    }
}
