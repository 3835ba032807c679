package io.belfry.model.file;

import io.belfry.model.json.Excerpt;
import io.belfry.model.json.ValueException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A YANG notification in JSON, as RFC 8040 and OpenDaylight's streams wrap it. */
final class YangEnvelope {
    static final String RESTCONF = "ietf-restconf:notification";

    /** The second is NETCONF's namespace, which older releases of OpenDaylight write in place of a module's name. */
    static final List<String> NAMES = List.of(RESTCONF, "urn-ietf-params-xml-ns-netconf-notification-1.0:notification");

    private static final String NODE_ID = "node-id";
    private static final Set<String> TIME_NAMES = Set.of("eventTime", "event-time");
    private static final Pattern YANG_NAME = Pattern.compile("[A-Za-z_][\\w.-]*:[A-Za-z_][\\w.-]*");

    /** Not left to java.time, which refuses the leap seconds and long fractions that RFC 3339 allows. */
    private static final Pattern DATE_AND_TIME = Pattern.compile("(?i)(?<date>\\d{4}-\\d\\d-\\d\\d)[T ]"
            + "([01]\\d|2[0-3]):[0-5]\\d:([0-5]\\d|60)(\\.\\d+)?(?<zone>Z|[-+]([01]\\d|2[0-3]):?[0-5]\\d)?");

    private YangEnvelope() {}

    /** The time and a device's id may stand inside the envelope or beside it. */
    static EventForms.Parts read(Map<String, @Nullable Object> event, String envelope) {
        EventForms.allowOnly(event, envelope, Set.of(envelope, NODE_ID, "eventTime", "event-time"));
        Map<String, @Nullable Object> members =
                new LinkedHashMap<>(EventForms.object(Excerpt.of(envelope), event.get(envelope)));
        event.forEach((name, value) -> {
            if (!name.equals(envelope) && members.put(name, value) != null) {
                throw new ValueException(Excerpt.of(name) + " is given both inside the notification and beside it");
            }
        });
        List<String> times =
                members.keySet().stream().filter(TIME_NAMES::contains).toList();
        List<String> bodies = members.keySet().stream()
                .filter(name -> !TIME_NAMES.contains(name) && !name.equals(NODE_ID))
                .toList();
        for (String name : bodies) {
            if (!YANG_NAME.matcher(name).matches()) {
                throw new ValueException(Excerpt.of(name) + " is neither eventTime nor a notification's module:name");
            }
        }
        if (times.size() != 1) {
            throw new ValueException("a notification must have one eventTime, found " + times.size());
        }
        if (bodies.size() != 1) {
            throw new ValueException("a notification must have one module:name member, found " + bodies.size());
        }
        Map<String, @Nullable Object> metadata = new LinkedHashMap<>();
        metadata.put("timestamp", time(times.get(0), members.get(times.get(0))));
        if (members.containsKey(NODE_ID)) {
            metadata.put(NODE_ID, EventForms.string(NODE_ID, members.get(NODE_ID)));
        }
        String type = bodies.get(0);
        return new EventForms.Parts(
                type,
                Optional.empty(),
                Optional.empty(),
                Collections.emptyMap(),
                metadata,
                EventForms.object(Excerpt.of(type), members.get(type)));
    }

    private static String time(String name, @Nullable Object value) {
        String time = EventForms.string(name, value);
        Matcher parts = DATE_AND_TIME.matcher(time);
        if (!parts.matches() || !isDate(parts.group("date"))) {
            throw new ValueException(
                    Excerpt.of(name) + " must be a time like 2030-01-31T08:00:00Z, found " + Excerpt.of(time));
        }
        if (parts.group("zone") == null) {
            throw new ValueException(Excerpt.of(name) + " has no time zone. End " + Excerpt.of(time)
                    + " with Z for UTC, or with an offset such as +01:00");
        }
        return time;
    }

    private static boolean isDate(String text) {
        try {
            var unused = LocalDate.parse(text);
            return true;
        } catch (DateTimeException noSuchDay) {
            return false;
        }
    }
}
