package io.belfry.http.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.http.wire.Digests;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Map;

/** The checksums by which SQS clients verify a message. */
final class Checksums {
    private Checksums() {}

    static String ofBody(Message message) {
        return Digests.hex(Digests.md5().digest(message.body().getBytes(UTF_8)));
    }

    /** The MD5 that SQS defines: in name order, each name, type and value is length-prefixed, and one byte marks text or binary. */
    static String ofAttributes(Map<String, MessageAttribute> sorted) {
        MessageDigest md5 = Digests.md5();
        sorted.forEach((name, attribute) -> {
            addSized(md5, name.getBytes(UTF_8));
            addSized(md5, attribute.dataType().getBytes(UTF_8));
            md5.update((byte) (attribute.text().isPresent() ? 1 : 2));
            addSized(
                    md5,
                    attribute
                            .bytes()
                            .orElseGet(() -> attribute.text().orElseThrow().getBytes(UTF_8)));
        });
        return Digests.hex(md5.digest());
    }

    private static void addSized(MessageDigest md5, byte[] bytes) {
        md5.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        md5.update(bytes);
    }
}
