package io.belfry.mdsal;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an event's timestamp, as RFC 3339 or oslo.messaging writes it. */
final class EventTime {
    static final String KEY = "timestamp";

    private static final Pattern LEAP_SECOND = Pattern.compile("(?<=\\d\\d:\\d\\d):60");
    private static final DateTimeFormatter FORM = DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneOffset.UTC);

    private EventTime() {}

    static Optional<Instant> parse(@Nullable Object timestamp) {
        if (!(timestamp instanceof String text)) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    FORM.parse(LEAP_SECOND.matcher(text.replace(' ', 'T')).replaceFirst(":59"), Instant::from));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
