package io.belfry.impl.subscribing;

import io.belfry.api.Listener;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Overflow;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.routing.Policy;
import io.belfry.model.internal.CompiledFilter;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an application asks for, checked as far as that can be done without the registry.
 *
 * @param group null for the default name
 * @param capacity zero for the broker's setting
 */
record Request(
        String bundle,
        @Nullable String group,
        Selector selector,
        NotificationFilter filter,
        Overflow overflow,
        int capacity,
        Listener listener,
        List<Ear<?>> ears) {

    /** A lambda's class is named after the class that declares it, with a tail that differs from run to run. */
    private static final Pattern GENERATED_TAIL = Pattern.compile("\\$\\$Lambda.*");

    String groupName() {
        return group != null
                ? group
                : bundle + "/"
                        + GENERATED_TAIL.matcher(listener.getClass().getName()).replaceFirst("");
    }

    Policy policy() {
        return Policy.of(Selectors.wordOf(selector).orElse(SubscriptionEntry.CUSTOM));
    }

    /** The filter as the registry carries it. Throws if it cannot be compiled. */
    String filterJson() {
        if (filter.equals(NotificationFilter.any())) {
            return "";
        }
        CompiledFilter.compile(filter);
        return CompiledFilter.toJson(filter);
    }
}
