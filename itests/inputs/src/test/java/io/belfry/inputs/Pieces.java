package io.belfry.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Several arrays in one input. A mark parts them, so that the fuzzer can lengthen one without mending a count. */
public final class Pieces {
    private static final String MARK = "\1<|>\1";

    private Pieces() {}

    public static byte[] pack(List<byte[]> pieces) {
        return pieces.stream()
                .map(piece -> new String(piece, ISO_8859_1))
                .collect(Collectors.joining(MARK))
                .getBytes(ISO_8859_1);
    }

    /** There is at least one. */
    public static List<byte[]> of(byte[] input) {
        return Stream.of(new String(input, ISO_8859_1).split(Pattern.quote(MARK), -1))
                .map(piece -> piece.getBytes(ISO_8859_1))
                .toList();
    }

    /** The bytes, and then their CRC32C. */
    public static byte[] sealed(byte[] bytes) {
        return ByteBuffer.allocate(bytes.length + Integer.BYTES)
                .put(bytes)
                .putInt(checksum(bytes))
                .array();
    }

    public static int checksum(byte[] bytes) {
        var crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
