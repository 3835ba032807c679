package io.belfry.topic.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.model.internal.EventKey;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A message as bytes: a byte for the number of attributes; its key, deduplication id and delay, if it has any; each attribute; and the body in UTF-8. */
public final class MessageCodec {
    private static final int MAX_ATTRIBUTES = 10;
    private static final int MAX_KEY_LENGTH = 128;

    /** Added to the first byte if a key and a deduplication id follow, which may be empty. */
    private static final int KEYED = 64;

    /** Added too if a delay follows those. What is left below it is the number of attributes. */
    private static final int DELAYED = 32;

    private static final Duration MAX_DELAY = Duration.ofMinutes(15);

    /** Stands for a message that has no delay of its own. */
    public static final int NO_DELAY = -1;

    private static final int ATTRIBUTE_OVERHEAD = 3 * Integer.BYTES;
    private static final Pattern NAME = Pattern.compile("(?!\\.|.*\\.\\.|.*\\.$)[A-Za-z0-9_.-]{1,256}");
    private static final Pattern TYPE = Pattern.compile("(String|Number|Binary)(\\.[\\x21-\\x7E]{1,249})?");
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,128}(\\.\\d{0,128})?|\\.\\d{1,128})([eE][-+]?\\d{1,3})?");
    private static final String BINARY = "Binary";

    private MessageCodec() {}

    /** Throws a {@link QueueException} for a message that an SQS client could not read. */
    public static byte[] encode(Message message) {
        checkText("A message's body", message.body());
        if (message.attributes().size() > MAX_ATTRIBUTES) {
            throw invalid("A message has at most " + MAX_ATTRIBUTES + " attributes, but this one has "
                    + message.attributes().size() + ".");
        }
        List<byte[]> fields = new ArrayList<>(0);
        int delay = checkedDelay(message);
        boolean keyed = message.key().isPresent() || message.deduplicationId().isPresent() || delay != NO_DELAY;
        if (keyed) {
            fields.add(checkedId("A message's key", message.key()));
            fields.add(checkedId("A deduplication id", message.deduplicationId()));
        }
        if (delay != NO_DELAY) {
            fields.add(ByteBuffer.allocate(Integer.BYTES).putInt(delay).array());
        }
        message.attributes().forEach((name, attribute) -> {
            byte[] value = checkedValue(name, attribute);
            fields.addAll(List.of(name.getBytes(UTF_8), attribute.dataType().getBytes(UTF_8), value));
        });
        byte[] body = message.body().getBytes(UTF_8);
        int size = 1 + body.length;
        for (byte[] field : fields) {
            size += Integer.BYTES + field.length;
        }
        ByteBuffer out = ByteBuffer.allocate(size)
                .put((byte) (message.attributes().size() + (keyed ? KEYED : 0) + (delay == NO_DELAY ? 0 : DELAYED)));
        fields.forEach(field -> out.putInt(field.length).put(field));
        return out.put(body).array();
    }

    /** Encodes JSON text as a message. The JSON writer has escaped all that XML forbids except U+FFFE and U+FFFF, which this escapes. */
    public static byte[] ofJson(String json) {
        return encode(messageOfJson(json));
    }

    public static Message messageOfJson(String json) {
        return Message.of(json.replace("\uFFFE", "\\ufffe").replace("\uFFFF", "\\uffff"));
    }

    /** The size that SQS limits: the body, and each attribute's name, type and value. */
    public static int messageSize(byte[] content) {
        ByteBuffer in = ByteBuffer.wrap(content).position(1);
        for (int left = leadingFields(content[0]); left > 0; left--) {
            field(in);
        }
        return in.remaining() - content[0] % DELAYED * ATTRIBUTE_OVERHEAD;
    }

    /** Whether it has a key, a deduplication id or a delay, which only a log at level 2 takes. */
    public static boolean needsLevelTwo(byte[] content) {
        return content[0] >= KEYED;
    }

    /** Its own delay in milliseconds, or {@link #NO_DELAY}. */
    public static int delayMillis(byte[] content) {
        if (content[0] < KEYED + DELAYED) {
            return NO_DELAY;
        }
        ByteBuffer in = ByteBuffer.wrap(content).position(1);
        field(in);
        field(in);
        return ByteBuffer.wrap(field(in)).getInt();
    }

    /** Never 0, which stands for no key. */
    public static long keyHash(byte[] content) {
        return keyHash(content, 0);
    }

    static long keyHash(byte[] bytes, int start) {
        byte[] key = bytes[start] >= KEYED ? field(ByteBuffer.wrap(bytes).position(start + 1)) : null;
        return key == null || key.length == 0 ? 0 : EventKey.hashOf(new String(key, UTF_8)) | Long.MIN_VALUE;
    }

    /** A digest of its deduplication id, if it has one. */
    public static @Nullable UUID deduplicationDigest(byte[] content) {
        if (!needsLevelTwo(content)) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(content).position(1);
        field(in);
        byte[] id = field(in);
        return id.length == 0 ? null : UUID.nameUUIDFromBytes(id);
    }

    @SuppressWarnings("ByteBufferBackingArray") // Wrapped whole by the caller.
    static Message decode(ByteBuffer in) {
        int first = in.get();
        int count = first % DELAYED;
        String key = first < KEYED ? "" : new String(field(in), UTF_8);
        String deduplicationId = first < KEYED ? "" : new String(field(in), UTF_8);
        int delay =
                first < KEYED + DELAYED ? NO_DELAY : ByteBuffer.wrap(field(in)).getInt();
        Map<String, MessageAttribute> attributes = new HashMap<>();
        for (int left = count; left > 0; left--) {
            String name = new String(field(in), UTF_8);
            String type = new String(field(in), UTF_8);
            byte[] value = field(in);
            attributes.put(
                    name,
                    type.startsWith(BINARY)
                            ? MessageAttribute.of(type, value)
                            : MessageAttribute.of(type, new String(value, UTF_8)));
        }
        String body = new String(in.array(), in.position(), in.remaining(), UTF_8);
        Message message = count == 0 ? Message.of(body) : Message.of(body, attributes);
        message = key.isEmpty() ? message : message.withKey(key);
        message = delay == NO_DELAY ? message : message.withDelay(Duration.ofMillis(delay));
        return deduplicationId.isEmpty() ? message : message.withDeduplicationId(deduplicationId);
    }

    /** Whether the lengths in it lead to a body, as they do in all that {@link #encode} makes. */
    public static boolean isWellFormed(byte[] bytes, int start) {
        if (start >= bytes.length
                || bytes[start] < 0
                || bytes[start] % DELAYED > MAX_ATTRIBUTES
                || bytes[start] / DELAYED == 1) {
            return false;
        }
        int at = start + 1;
        int leading = leadingFields(bytes[start]);
        for (int field = 0; field < leading + 3 * (bytes[start] % DELAYED); field++) {
            int room = bytes.length - at - Integer.BYTES;
            int length = room < 0 ? -1 : ByteBuffer.wrap(bytes).getInt(at);
            if (length < 0 || length > room) {
                return false;
            }
            at += Integer.BYTES;
            boolean isDelay = field == 2 && leading == 3;
            if (isDelay && (length != Integer.BYTES || bytes[at] < 0)) {
                return false;
            }
            at += length;
        }
        return true;
    }

    /** How many fields stand before the attributes. */
    private static int leadingFields(byte first) {
        return first < KEYED ? 0 : first / DELAYED;
    }

    private static int checkedDelay(Message message) {
        Duration delay = message.delay().orElse(null);
        if (delay == null || (delay.isZero() && message.key().isPresent())) {
            return NO_DELAY;
        }
        if (delay.isNegative() || delay.compareTo(MAX_DELAY) > 0) {
            throw invalid(
                    "A delay must be from 0 to " + MAX_DELAY.toSeconds() + " seconds, not " + delay.toSeconds() + ".");
        }
        if (message.key().isPresent()) {
            throw invalid("A message with a key can have no delay of its own, since later ones would overtake it. Set "
                    + TopicAttributes.DELAY + " on the queue.");
        }
        return (int) delay.plusNanos(999_999).toMillis();
    }

    private static byte[] field(ByteBuffer in) {
        byte[] field = new byte[in.getInt()];
        in.get(field);
        return field;
    }

    private static byte[] checkedId(String what, Optional<String> id) {
        id.ifPresent(text -> {
            if (text.length() > MAX_KEY_LENGTH) {
                throw invalid(what + " has at most " + MAX_KEY_LENGTH + " characters, not " + text.length() + ".");
            }
            checkText(what, text);
        });
        return id.orElse("").getBytes(UTF_8);
    }

    private static byte[] checkedValue(String name, MessageAttribute attribute) {
        if (name.length() > 256 || !NAME.matcher(name).matches()) {
            throw invalid("An attribute's name has 1 to 256 letters, digits, - and _, and single dots between them.");
        }
        String what = "The attribute " + name;
        String type = attribute.dataType();
        if (!TYPE.matcher(type).matches()) {
            throw invalid(what + " must have the type String, Number or Binary, which a dot and a label may follow.");
        }
        if (type.startsWith(BINARY)) {
            return attribute
                    .bytes()
                    .filter(bytes -> bytes.length > 0)
                    .orElseThrow(() -> invalid(what + " has the type Binary, and needs at least one byte."));
        }
        String text = attribute.text().orElseThrow(() -> invalid(what + " has bytes, and so needs the type Binary."));
        checkText(what, text);
        if (type.startsWith("Number") && !NUMBER.matcher(text).matches()) {
            throw invalid(what + " has the type Number, but its value is not one.");
        }
        return text.getBytes(UTF_8);
    }

    /** Throws a {@link QueueException} unless the text can go into XML. */
    public static void checkText(String what, String text) {
        if (text.isEmpty()) {
            throw invalid(what + " must not be empty.");
        }
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c >= ' ' && c < Character.MIN_SURROGATE) {
                continue;
            }
            if (Character.isSupplementaryCodePoint(text.codePointAt(at))) {
                at++;
            } else if (c != '\t' && c != '\n' && c != '\r' && (c <= Character.MAX_SURROGATE || c > 0xFFFD)) {
                throw invalid(what + " has the character U+"
                        + HexFormat.of().withUpperCase().toHexDigits(c) + " at index " + at
                        + ", which XML does not allow. Encode it, as in Base64.");
            }
        }
    }

    private static QueueException invalid(String message) {
        return new QueueException(QueueException.Reason.INVALID, message);
    }
}
