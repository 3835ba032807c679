package io.belfry.topic.replica;

import static io.belfry.model.internal.StoredForm.LONG;
import static io.belfry.model.internal.StoredForm.TEXT;

import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.state.PusherReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;

/** The parts of views, as they go from a replica to another member. */
final class ViewForms {
    static final StoredForm<Instant> INSTANT = LONG.via(Instant::ofEpochMilli, Instant::toEpochMilli);
    static final StoredForm<Duration> DURATION = LONG.via(Duration::ofMillis, Duration::toMillis);
    static final StoredForm<Map<String, String>> ATTRIBUTES =
            TEXT.mappedTo(TEXT).via(Collections::unmodifiableMap, same -> same);
    static final StoredForm<Map<String, Long>> COUNTS =
            TEXT.mappedTo(LONG).via(Collections::unmodifiableMap, same -> same);
    static final StoredForm<Optional<TopicView.Pusher>> PUSHER = ViewForms.<TopicView.Pusher, PusherReport>as(
                    StoredForm.fields(PusherReport.class, TEXT, TEXT), PusherReport.class)
            .optional();

    private ViewForms() {}

    /** The form of an interface that only one record implements here. */
    static <V, R extends V> StoredForm<V> as(StoredForm<R> form, Class<R> record) {
        return form.via(value -> value, record::cast);
    }
}
