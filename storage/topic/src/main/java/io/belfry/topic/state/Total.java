package io.belfry.topic.state;

import io.belfry.model.internal.StoredForm;
import java.util.List;

/** What a topic counts. The order is part of the format. */
public enum Total {
    PUSHED,
    DELETED,
    EXPIRED,
    DEAD_LETTERED,
    REJECTED,
    DROPPED_QUOTA,
    DROPPED_TIME_TO_LIVE,
    DROPPED_MAX_RETRIES;

    static final StoredForm<Total> FORM = StoredForm.oneOf(List.of(values()));
}
