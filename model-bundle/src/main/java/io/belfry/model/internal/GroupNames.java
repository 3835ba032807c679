package io.belfry.model.internal;

import java.util.HexFormat;
import java.util.UUID;

/** Names for the subscriptions that the console and the HTTP routes make without being given a group. */
public final class GroupNames {
    private GroupNames() {}

    /** Returns a name that no other member or later start will choose, such as {@code http-3fa85f645717}. */
    public static String unique(String origin) {
        return origin + "-" + HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits(), 12);
    }
}
