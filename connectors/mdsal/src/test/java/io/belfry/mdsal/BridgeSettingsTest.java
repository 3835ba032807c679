package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Guarantee;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Priority;
import io.belfry.api.Selectors;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BridgeSettingsTest {
    @Test
    void aRuleNeedsOnlyItsTypesAndTakesWordsInAnyCase() {
        var settings = BridgeSettings.parse(Map.of(
                "service.pid", BridgeSettings.PID,
                "rule.a.types", " fans ,doors:* \tlights:out,",
                "rule.a.filter", " ",
                "rule.b.types", "fans:stalled",
                "rule.b.policy", "Round-Robin ",
                "rule.b.priority", "HIGH",
                "rule.b.guarantee", "AT_LEAST_ONCE"));

        assertThat(settings.rules().keySet())
                .map(TypeName::toString)
                .containsExactly("doors:*", "fans:*", "fans:stalled", "lights:out");
        assertThat(settings.ruleFor(TypeName.parse("fans:started")))
                .hasValue(rule("a", "all", Priority.NORMAL, Guarantee.AT_MOST_ONCE));
        assertThat(settings.ruleFor(TypeName.parse("fans:stalled")))
                .hasValue(rule("b", "round-robin", Priority.HIGH, Guarantee.AT_LEAST_ONCE));
        assertThat(settings.ruleFor(TypeName.parse("lights:on"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rule.a.types      | fans:st*              | rule.a.types: "fans:st*" is neither
            rule.a.types      | /fans:shelf/pulled    | inside a data node are not carried
            rule.a.types      | fans@2030-01-01       | Leave the revision out
            rule.a.types      | ,                     | rule.a.types is missing
            rule.b.policy     | all                   | rule.b.types is missing
            rule.b.types      | fans:*                | The rules a and b both name fans:*
            rule.a.policy     | leader                | rule.a.policy: The policy leader is for data changes
            rule.a.policy     | by-key:tray           | rule.a.policy: by-key needs a JSON Pointer
            rule.a.filter     | {"payload":{"a":"("}} | rule.a.filter: The filter's payload "a"
            rule.a.filter     | payload               | rule.a.filter:
            rule.a.direction  | up                    | rule.a.direction: It cannot be "up". Use one of both, out, in.
            rule.a.direction  | in                    | rule.a.priority has no effect while the direction is in
            rule.a.guarantee  | exactly-once          | rule.a.guarantee: It cannot be "exactly-once"
            rule.a.type       | fans                  | There is no setting "rule.a.type"
            rule.a.policy     | exclusive             | the bridge cannot keep exclusive
            rule.a.policy     | owner:/tray           | must end in /node-id
            rule.a.omit       | note                  | rule.a.omit has no effect in a rule with neither a path nor devices
            rule.a.path       | /fans:shelf           | rule.a.types has no effect in a rule with a path
            rule.b.store      | operational           | rule.b.path is missing
            rule.b.store      | running               | Use one of config, operational
            rule.b.path       | /shelf/tray           | The first node needs its module
            rule.b.path       | /fans:shelf/tray[id=1] | neither module:name nor list=key
            rule.b.path       | /fans:shelf/tray=1*   | neither * nor a whole value
            rule.b.path       | /fans:shelf/tray=%zz  | Write that sign itself as %25
            rule.b.path       | /fans:shelf?content=config | A path has no query
            rule.b.devices    | *-1                   | is not a node id, or a prefix
            rule.b.devices    | edge-1 # the first    | "#" is not a node id
            rule.b.devices    | café                  | beyond ASCII
            rule.b.path       | /fans:shelf/tray=é    | beyond ASCII
            backlog.max.bytes | 8M                    | backlog.max.bytes: It cannot be "8M"
            """)
    void everyFaultIsNamed(String key, String value, String fault) {
        Map<String, String> properties =
                new HashMap<>(Map.of("rule.a.types", "fans", "rule.a.priority", "low", "colour", "red"));
        properties.put(key, value);

        assertThatThrownBy(() -> BridgeSettings.parse(properties)).hasMessageContainingAll(fault, "\"colour\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rule.a.filter", "rule.a.policy", "rule.a.direction", "backlog.max.bytes"})
    void nullIsRefusedAndNotTakenForTheDefault(String key) {
        Map<String, String> properties = new HashMap<>(Map.of("rule.a.types", "fans"));
        properties.put(key, null);

        assertThatThrownBy(() -> BridgeSettings.parse(properties))
                .hasMessageContainingAll(key + " has no value", "without quotes");
    }

    private static BridgeRule rule(String name, String policy, Priority priority, Guarantee guarantee) {
        return new BridgeRule(
                name,
                BridgeRule.Direction.BOTH,
                Selectors.parse(policy),
                NotificationFilter.any(),
                priority,
                guarantee);
    }
}
