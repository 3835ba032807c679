package io.belfry.topic.state;

import io.belfry.model.internal.StoredForm;
import java.util.List;
import java.util.Map;

/** What a topic or a consumer counts. The order is part of the format. */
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
    static final StoredForm<Map<Total, Long>> COUNTS = FORM.mappedTo(StoredForm.LONG);
}
