package io.belfry.api;

import java.util.List;

/** A policy that the broker applies itself. It is data: only its word travels. */
record BuiltInSelector(String word) implements Selector {
    @Override
    public List<InstanceLocator> select(Notification event, List<InstanceLocator> instances) {
        throw new UnsupportedOperationException(
                "The broker applies the policy " + word + " itself. Register with it; do not call it.");
    }

    @Override
    public String toString() {
        return word;
    }
}
