package io.belfry.http.access;

import java.util.Locale;

/** What a key may do. None includes another. */
public enum Right {
    CONSUME,
    PUBLISH,
    ADMINISTER;

    /** Its name in the settings. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
