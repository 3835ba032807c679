package io.belfry.impl.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Overflow;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.Whiteboard;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ListenerPropertiesTest {
    @Test
    void belfrysKeysAreReadInAnyCaseAndTheOthersAreLeft() {
        var properties = of(Map.of(
                "service.id",
                7L,
                "Belfry.Capacity",
                5,
                Whiteboard.OVERFLOW,
                " DROP_OLDEST ",
                Whiteboard.POLICY,
                "all"));

        assertThat(properties.values()).containsOnlyKeys(Whiteboard.CAPACITY, Whiteboard.OVERFLOW, Whiteboard.POLICY);
        assertThat(properties.capacity()).contains(5);
        assertThat(properties.word(Whiteboard.OVERFLOW, Overflow.class)).contains(Overflow.DROP_OLDEST);
        assertThat(properties.selector("a listener")).contains(Selectors.all());
    }

    @Test
    void theCustomPolicyTakesTheListenerAsItsSelector() {
        var properties = of(Map.of(Whiteboard.POLICY, "custom"));
        Selector listener = (event, instances) -> instances;

        assertThat(properties.selector(listener)).containsSame(listener);
        assertThatThrownBy(() -> properties.selector("a listener")).hasMessageContaining("does not implement Selector");
    }

    @Test
    void eachWrongPropertyIsNamed() {
        var properties = of(Map.of(Whiteboard.CAPACITY, "many", Whiteboard.GROUP, new String[] {"a", "b"}));

        assertThatThrownBy(properties::capacity).hasMessageContaining("belfry.capacity is \"many\"");
        assertThatThrownBy(() -> properties.text(Whiteboard.GROUP)).hasMessageContaining("belfry.group has several");
        assertThatThrownBy(() -> properties.allowOnly(List.of(Whiteboard.GROUP)))
                .hasMessageContaining("no property belfry.capacity");
    }

    private static ListenerProperties of(Map<String, Object> service) {
        return ListenerProperties.of(service.keySet().toArray(String[]::new), service::get);
    }
}
