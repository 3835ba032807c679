package io.belfry.pusher.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.model.internal.Json;
import io.belfry.spi.push.PushRecord;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Derives the attributes of CloudEvents 1.0 from a body: an S3 event record, a notification, or any other text. */
final class CloudEvent {
    /** Servers refuse long headers, and the record would then never pass. The body has the whole value. */
    private static final int MAX_CHARS = 1_024;

    private static final Pattern RFC_3339 =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[+-]\\d\\d:\\d\\d)");

    private CloudEvent() {}

    /** Synchronized to parse one body at a time, since a parsed body can take thirty times its size. */
    static synchronized Map<String, String> of(PushRecord record) {
        Map<String, String> event = new LinkedHashMap<>();
        event.put("specversion", "1.0");
        event.put("id", record.id());
        event.put("type", "io.belfry.message");
        event.put("source", "/belfry/topics/" + record.topic());
        event.put("time", record.pushed().toString());
        if (record.contentType().equals("application/json")
                && Json.parse(record.message().body()) instanceof Map<?, ?> body) {
            if (body.get("Records") instanceof List<?> records && records.size() == 1) {
                describeChange(records.get(0), event);
            } else if (body.containsKey("payload")) {
                describeNotification(body, event);
            }
        }
        return event;
    }

    /** The type and source are Ceph's, so that triggers written for it match. */
    private static void describeChange(@Nullable Object change, Map<String, String> event) {
        Optional<String> name = text(change, "eventName");
        Optional<String> bucket = text(change, "s3", "bucket", "name");
        if (name.isPresent() && bucket.isPresent()) {
            String source = text(change, "eventSource").orElse("") + "."
                    + text(change, "awsRegion").orElse("") + "." + bucket.get();
            event.put("type", "com.amazonaws." + name.get());
            event.put(
                    "source",
                    URLEncoder.encode(source, UTF_8).replace("+", "%20").replace("%3A", ":"));
            text(change, "s3", "object", "key").ifPresent(key -> event.put("subject", decode(key)));
            time(text(change, "eventTime"), event);
        }
    }

    private static void describeNotification(Map<?, ?> notification, Map<String, String> event) {
        text(notification, "event_type").ifPresent(type -> {
            event.put("type", type);
            text(notification, "id").ifPresent(id -> event.put("id", id));
            time(text(notification, "metadata", "timestamp"), event);
        });
    }

    private static void time(Optional<String> written, Map<String, String> event) {
        written.filter(RFC_3339.asMatchPredicate()).ifPresent(time -> event.put("time", time));
    }

    /** An S3 event record has its key URL-encoded. */
    private static String decode(String key) {
        try {
            return URLDecoder.decode(key, UTF_8);
        } catch (IllegalArgumentException e) {
            return key;
        }
    }

    private static Optional<String> text(@Nullable Object json, String... path) {
        Object value = json;
        for (String name : path) {
            value = value instanceof Map<?, ?> members ? members.get(name) : null;
        }
        return value instanceof String text
                        && !text.isEmpty()
                        && text.length() <= MAX_CHARS
                        && RequestFactory.encode(text).length() <= MAX_CHARS
                ? Optional.of(text)
                : Optional.empty();
    }
}
