package io.belfry.http.access;

import java.util.Map;

/** One key with every right. */
public final class AllRightsKey {
    static final String SECRET = "a secret for tests only";

    public static final AccessKeys ALL =
            AccessKeys.parse(Map.of("key.all.secret", SECRET, "key.all.rights", "consume, publish, administer"));
    public static final AccessKey KEY = ALL.find("all");

    private AllRightsKey() {}
}
