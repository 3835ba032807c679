package io.belfry.shell.publishing;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Priority;
import io.belfry.model.internal.EventFile;
import java.util.Optional;

/** An event that is ready to publish. */
public record PreparedEvent(JsonNotification notification, MessageProperties properties) {
    /**
     * Joins a file's entry with the command's options.
     *
     * @param priority the one that the operator asked for, which wins over the entry's own
     */
    public static PreparedEvent of(EventFile.Entry entry, Optional<Priority> priority, Guarantee guarantee) {
        return new PreparedEvent(entry.notification(), entry.properties(priority, guarantee));
    }
}
