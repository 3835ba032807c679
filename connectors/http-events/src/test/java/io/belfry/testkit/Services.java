package io.belfry.testkit;

import io.belfry.runtime.internal.MemoryAccounts;

/** What a member offers only to Belfry's own bundles. */
public final class Services {
    private Services() {}

    public static MemoryAccounts memoryOf(TestNode node) {
        return node.host().broker().services().memory();
    }
}
