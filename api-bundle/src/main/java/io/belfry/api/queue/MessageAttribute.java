package io.belfry.api.queue;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value that travels beside a message's body, with SQS's data types. Immutable. */
public final class MessageAttribute {
    private final String dataType;
    private final @Nullable String text;
    private final byte @Nullable [] bytes;

    private MessageAttribute(String dataType, @Nullable String text, byte @Nullable [] bytes) {
        this.dataType = requireNonNull(dataType, "dataType");
        this.text = text;
        this.bytes = bytes;
    }

    /** Makes one of the type {@code String} or {@code Number}, which a dot and a label may follow. */
    public static MessageAttribute of(String dataType, String text) {
        return new MessageAttribute(dataType, requireNonNull(text, "text"), null);
    }

    /** Makes one of the type {@code Binary}, which a dot and a label may follow. */
    public static MessageAttribute of(String dataType, byte[] bytes) {
        return new MessageAttribute(dataType, null, bytes.clone());
    }

    /** Its type, with any label. */
    public String dataType() {
        return dataType;
    }

    /** Its value, unless it is binary. */
    public Optional<String> text() {
        return Optional.ofNullable(text);
    }

    /** A copy of its value, if it is binary. */
    public Optional<byte[]> bytes() {
        return Optional.ofNullable(bytes).map(byte[]::clone);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MessageAttribute that
                && dataType.equals(that.dataType)
                && text().equals(that.text())
                && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return 31 * dataType.hashCode() + text().hashCode() + Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return dataType + " " + (bytes == null ? text : "of " + bytes.length + " bytes");
    }
}
