package io.belfry.model.wire;

import com.fasterxml.jackson.core.io.SerializedString;

/** A record component's name, encoded once. */
public final class FieldName {
    final SerializedString encoded;

    public FieldName(String name) {
        encoded = new SerializedString(name);
    }
}
