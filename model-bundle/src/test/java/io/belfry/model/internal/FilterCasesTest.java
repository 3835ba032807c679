package io.belfry.model.internal;

import static io.belfry.model.internal.Events.local;
import static io.belfry.model.internal.Events.object;
import static io.belfry.model.internal.Events.sent;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.model.filter.Clause;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs a file of filters, messages and outcomes: the project's own, or the one in {@code -Dbelfry.filterCases}. */
class FilterCasesTest {
    private record Case(int line, NotificationFilter filter, Map<String, Object> message, boolean match) {
        Map<String, Object> part(String name) {
            return object(message.getOrDefault(name, Map.of()));
        }

        String text(String name) {
            return (String) message.getOrDefault(name, "unnamed");
        }

        boolean passes(Clause clause) {
            String name = clause.field().name().toLowerCase(Locale.ROOT);
            return clause.accepts(
                    switch (clause.field()) {
                        case EVENT_TYPE, PUBLISHER_ID -> text(name);
                        case CONTEXT, METADATA, PAYLOAD -> clause.pointer().find(part(name), 0);
                    });
        }

        /** A real event always has both stamps, and never a control character in its type. */
        boolean canBePublished() {
            return text("event_type").chars().noneMatch(Character::isISOControl)
                    && Stream.of("message_id", "timestamp")
                            .noneMatch(stamp -> filter.metadata().containsKey(stamp)
                                    && !part("metadata").containsKey(stamp));
        }

        BrokerEvent event() {
            return local(
                    JsonNotification.of(text("event_type"), part("payload")),
                    MessageProperties.builder()
                            .publisherId(text("publisher_id"))
                            .context(part("context"))
                            .metadata(part("metadata"))
                            .build());
        }
    }

    private static List<Case> cases() throws Exception {
        String other = System.getProperty("belfry.filterCases");
        Path file = other == null
                ? Path.of(FilterCasesTest.class.getResource("/filters.jsonl").toURI())
                : Path.of(other);
        List<Case> cases = new ArrayList<>();
        for (String line : Files.readAllLines(file)) {
            Map<String, Object> fields = object(Json.parse(line));
            cases.add(new Case(
                    cases.size() + 1,
                    CompiledFilter.parse(Json.write(fields.get("filter"))),
                    object(fields.get("message")),
                    (Boolean) fields.get("match")));
        }
        return cases;
    }

    @Test
    void theFilterAloneGivesEveryOutcome() throws Exception {
        assertThat(cases())
                .isNotEmpty()
                .filteredOn(each -> Clause.allOf(each.filter()).stream().allMatch(each::passes) != each.match())
                .isEmpty();
    }

    @Test
    void aPublishedEventGivesTheSameOutcomeOnEitherSideOfTheWire() throws Exception {
        assertThat(cases()).filteredOn(Case::canBePublished).isNotEmpty().allSatisfy(each -> {
            CompiledFilter filter = CompiledFilter.compile(CompiledFilter.parse(CompiledFilter.toJson(each.filter())));
            assertThat(List.of(
                            filter.matches(each.event()),
                            filter.matches(sent(each.event())),
                            filter.mismatch(each.event()).isEmpty()))
                    .containsOnly(each.match());
        });
    }
}
