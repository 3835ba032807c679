package io.belfry.model.wire;

import io.belfry.model.json.ValueException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;

/**
 * What precedes an event's CBOR body. It is plain bytes so that a reader can recognise its own record type by one
 * comparison.
 *
 * @param className the publisher's record class; empty for a schemaless event
 */
public record EventHeader(long idHigh, long idLow, long timeMillis, String type, String className, int bodyOffset) {
    static final byte VERSION = 1;

    private static final int NAMES_OFFSET = 1 + 3 * Long.BYTES;
    /** Stands for a class name that equals the type name; no class is called so. */
    private static final String SAME = ";";

    /** The part of a header that all events of one type share. */
    public static byte[] names(String type, String className) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(type);
            out.writeUTF(className.equals(type) ? SAME : className);
        } catch (IOException e) {
            throw ValueException.of(e);
        }
        return bytes.toByteArray();
    }

    /** Where the body starts if the event has these names, and otherwise -1. */
    public static int bodyAfter(byte[] names, byte[] event) {
        int end = NAMES_OFFSET + names.length;
        return event.length >= end
                        && event[0] == VERSION
                        && event[NAMES_OFFSET + 1] == names[1]
                        && Arrays.equals(event, NAMES_OFFSET, end, names, 0, names.length)
                ? end
                : -1;
    }

    public static EventHeader read(byte[] event) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(event))) {
            int version = in.readUnsignedByte();
            if (version != VERSION) {
                throw new ValueException(
                        "its format version is " + version + ", and this member reads version " + VERSION);
            }
            long idHigh = in.readLong();
            long idLow = in.readLong();
            long timeMillis = in.readLong();
            String type = in.readUTF();
            String className = in.readUTF();
            return new EventHeader(
                    idHigh,
                    idLow,
                    timeMillis,
                    type,
                    className.equals(SAME) ? type : className,
                    event.length - in.available());
        } catch (IOException e) {
            throw new ValueException("its header is damaged", e);
        }
    }
}
