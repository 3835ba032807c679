package io.belfry.impl.subscribing;

import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.delivery.EventDecoder;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventKey;
import io.belfry.model.internal.EventLine;
import io.belfry.model.internal.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A listener of a durable group. Like one of data changes, it hears no event as it is published, but what storage sends it.
 *
 * @param <T> the type that was subscribed to
 * @param filter which the group's topic applies
 */
record DurableCallback<T extends Notification>(TypedCallback<T> listener, NotificationFilter filter)
        implements ListenerSpec<DurableCallback.Restored<T>> {
    private static final String KEY = "key";
    private static final String LINE = "line";
    private static final String CLASS = "class";

    /** An event as it was published. */
    record Restored<T extends Notification>(T notification, BrokerEvent event) implements Notification {}

    /** What is sent for a stored event. Its key is where the policies of storage's groups look for it. */
    static JsonNotification envelopeOf(String line, String className, @Nullable EventKey key) {
        Map<String, ?> json = EventLine.membersOf(Json.parse(line));
        Map<String, @Nullable Object> envelope = new LinkedHashMap<>();
        envelope.put(KEY, key == null ? null : key.json(EventLine.membersOf(json.get("payload"))));
        envelope.put(LINE, json);
        envelope.put(CLASS, className);
        return JsonNotification.of("io.belfry.durable", envelope);
    }

    @Override
    public List<String> types() {
        return List.of(typeOf(listener.types().get(0)));
    }

    static String typeOf(String eventType) {
        return "durable:" + eventType;
    }

    @Override
    public EventDecoder<Restored<T>> reader() {
        return this::restore;
    }

    @Override
    public @Nullable CompletionStage<?> hear(Restored<T> restored, BudgetedEvent budgeted, CopySource origin, int slots)
            throws Exception {
        return listener.call().make(restored.notification(), restored.event());
    }

    private Restored<T> restore(BrokerEvent envelope) {
        BrokerEvent event = EventLine.read(envelope.payload().get(LINE));
        if (event == null) {
            throw new IllegalArgumentException("An entry of a durable group's topic is not an event.");
        }
        if (envelope.payload().get(CLASS) instanceof String name && !name.isEmpty()) {
            event = event.asOfClass(name);
        }
        return new Restored<>(listener.reader().read(event), event);
    }
}
