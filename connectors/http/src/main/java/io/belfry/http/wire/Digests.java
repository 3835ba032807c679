package io.belfry.http.wire;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The digests that every JDK has. */
public final class Digests {
    private Digests() {}

    public static MessageDigest sha256() {
        return named("SHA-256");
    }

    /** For SQS's checksums, which guard against damage and nothing else. */
    public static MessageDigest md5() {
        return named("MD5");
    }

    public static String hex(byte[] digest) {
        return HexFormat.of().formatHex(digest);
    }

    private static MessageDigest named(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
