package io.belfry.node.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.belfry.api.queue.BucketBinding;
import io.belfry.log.internal.LogSettings;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.JsonBytes;
import io.belfry.tree.node.Delta;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one commit did to one object. Every replica must make the same record of it, byte for byte. */
final class ObjectChange {
    /** Limits the metadata and tags in a record, so that the whole record fits in the largest message. */
    private static final int MAX_DESCRIPTION_CHARS = 150_000;

    /** A larger object is not described: it can grow to any size, and every commit to it would have to read all of it. */
    private static final int MAX_OBJECT_BYTES = 1 << 20;

    private static final String OWNER = "belfry";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final String bucket;
    private final long revision;
    private final String key;
    private final boolean removed;

    /** Its JSON after the commit or, if it is removed, before. */
    private final @Nullable Object value;

    private @Nullable Map<String, Object> object;

    ObjectChange(String bucket, long revision, String key, Delta delta) {
        this.bucket = bucket;
        this.revision = revision;
        this.key = key;
        this.removed = delta.after() == null;
        this.value = requireNonNull(removed ? delta.before() : delta.after()).json();
    }

    /** The message's body. Parsers of AWS insist on their own source and on an address, which records have from level 2 on. */
    public String record(BucketBinding binding, String opaqueData, long wallMillis, int level) {
        String eventId = revision + "." + md5(bucket + "\n" + binding.id() + "\n" + key());
        return Json.write(Map.of(
                "Records",
                List.of(inOrder(
                        "eventVersion",
                        "2.2",
                        "eventSource",
                        level > 1 ? "aws:s3" : "belfry:s3",
                        "awsRegion",
                        "us-east-1",
                        "eventTime",
                        TIME.format(Instant.ofEpochMilli(wallMillis)),
                        "eventName",
                        isRemoval() ? "ObjectRemoved:Delete" : "ObjectCreated:Put",
                        "userIdentity",
                        Map.of("principalId", OWNER),
                        "requestParameters",
                        Map.of("sourceIPAddress", level > 1 ? "127.0.0.1" : ""),
                        "responseElements",
                        inOrder("x-amz-request-id", Long.toString(revision), "x-amz-id-2", LogSettings.DEFAULT_SHARD),
                        "s3",
                        s3(binding),
                        "eventId",
                        eventId,
                        "opaqueData",
                        opaqueData))));
    }

    String key() {
        return key;
    }

    boolean isRemoval() {
        return removed;
    }

    /** The object's JSON members. Only those with string values count as metadata, or match a binding's filter. */
    Map<?, ?> attributes() {
        return value instanceof Map<?, ?> members ? members : Map.of();
    }

    Map<?, ?> tags() {
        return attributes().get("tags") instanceof Map<?, ?> members ? members : Map.of();
    }

    private Map<String, Object> s3(BucketBinding binding) {
        if (object == null) {
            object = describe();
        }
        return inOrder(
                "s3SchemaVersion",
                "1.0",
                "configurationId",
                binding.id(),
                "bucket",
                inOrder(
                        "name",
                        bucket,
                        "ownerIdentity",
                        Map.of("principalId", OWNER),
                        "arn",
                        "arn:aws:s3:::" + bucket,
                        "id",
                        bucket),
                "object",
                object);
    }

    /** The key is encoded as S3 does it. */
    private Map<String, Object> describe() {
        boolean whole = isSmall(value);
        byte[] json = (whole ? Json.write(value) : revision + " " + key()).getBytes(UTF_8);
        List<Map<String, Object>> metadata = whole ? pairs("x-amz-meta-", attributes()) : List.of();
        List<Map<String, Object>> tags = whole ? pairs("", tags()) : List.of();
        boolean fits = whole
                && (json.length < MAX_DESCRIPTION_CHARS / 8
                        || Json.write(List.of(metadata, tags)).length() <= MAX_DESCRIPTION_CHARS);
        Map<String, Object> described = inOrder(
                "key", URLEncoder.encode(key(), UTF_8).replace("%2F", "/"),
                "size", whole ? json.length : MAX_OBJECT_BYTES,
                "eTag", md5(json),
                "versionId", Long.toString(revision),
                "sequencer", HexFormat.of().withUpperCase().toHexDigits(revision),
                "metadata", fits ? metadata : List.of(),
                "tags", fits ? tags : List.of());
        if (!fits) {
            described.put("truncated", true);
        }
        return described;
    }

    private static boolean isSmall(@Nullable Object value) {
        try {
            return JsonBytes.encode(value, MAX_OBJECT_BYTES) != null;
        } catch (IllegalArgumentException tooDeep) {
            return false;
        }
    }

    private static List<Map<String, Object>> pairs(String prefix, Map<?, ?> members) {
        List<Map<String, Object>> pairs = new ArrayList<>();
        members.forEach((name, value) -> {
            if (value instanceof String text) {
                pairs.add(inOrder("key", prefix + name, "val", text));
            }
        });
        return pairs;
    }

    private static Map<String, Object> inOrder(Object... namesAndValues) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            members.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return members;
    }

    private static String md5(String text) {
        return md5(text.getBytes(UTF_8));
    }

    private static String md5(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has MD5.", e);
        }
    }
}
