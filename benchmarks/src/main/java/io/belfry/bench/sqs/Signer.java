package io.belfry.bench.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.bench.harness.SqsSystem;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs a {@code POST /} with AWS Signature Version 4. For one thread. */
final class Signer {
    private static final String ALGORITHM = "AWS4-HMAC-SHA256";
    private static final String HMAC = "HmacSHA256";
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final String host;
    private final String service;
    private final String secret;
    private final MessageDigest sha256;
    private final Mac mac;
    private String keyedScope = "";

    Signer(String host, String service, String secret) {
        this.host = host;
        this.service = service;
        this.secret = secret;
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
            mac = Mac.getInstance(HMAC);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the header lines, each with its line end. */
    String headers(String contentType, Optional<String> target, byte[] body) {
        String now = STAMP.format(Instant.now());
        String scope = now.substring(0, now.indexOf('T')) + "/us-east-1/" + service + "/aws4_request";
        String names = "content-type;host;x-amz-date" + (target.isPresent() ? ";x-amz-target" : "");
        String lines = "content-type:" + contentType + "\nhost:" + host + "\nx-amz-date:" + now + "\n"
                + target.map(action -> "x-amz-target:" + action + "\n").orElse("");
        String request = "POST\n/\n\n" + lines + "\n" + names + "\n" + hash(body);
        useKeyOf(scope);
        byte[] signature = mac.doFinal(
                (ALGORITHM + "\n" + now + "\n" + scope + "\n" + hash(request.getBytes(UTF_8))).getBytes(UTF_8));
        return lines.replace("\n", "\r\n") + "authorization: " + ALGORITHM + " Credential=" + SqsSystem.KEY_ID + "/"
                + scope + ", SignedHeaders=" + names + ", Signature="
                + HexFormat.of().formatHex(signature) + "\r\n";
    }

    private void useKeyOf(String scope) {
        if (scope.equals(keyedScope)) {
            return;
        }
        try {
            mac.init(new SecretKeySpec(("AWS4" + secret).getBytes(UTF_8), HMAC));
            for (String step : scope.split("/", -1)) {
                mac.init(new SecretKeySpec(mac.doFinal(step.getBytes(UTF_8)), HMAC));
            }
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        keyedScope = scope;
    }

    private String hash(byte[] bytes) {
        return HexFormat.of().formatHex(sha256.digest(bytes));
    }
}
