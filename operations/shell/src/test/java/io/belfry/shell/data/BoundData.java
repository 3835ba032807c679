package io.belfry.shell.data;

import io.belfry.api.data.ShardAdmin;

/** Sets the field that Declarative Services would. */
public final class BoundData {
    private BoundData() {}

    public static void bind(ConsoleData data, ShardAdmin admin) {
        data.admin = admin;
    }
}
