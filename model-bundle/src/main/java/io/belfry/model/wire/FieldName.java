package io.belfry.model.wire;

/** A record component's name, encoded once. */
public final class FieldName {
    final byte[] encoded;

    public FieldName(String name) {
        WireWriter out = WireWriter.start(Cbor.MAX_BYTES, 1);
        out.text(name);
        encoded = out.finish().bytes();
    }
}
