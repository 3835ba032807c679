package io.belfry.http.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Digests;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** A request's Signature Version 4. All that can be is checked before the body is read, and the rest after. */
public final class Signature {
    private static final String ALGORITHM = "AWS4-HMAC-SHA256";
    private static final String UNSIGNED_BODY = "UNSIGNED-PAYLOAD";
    private static final Duration SKEW = Duration.ofMinutes(15);
    private static final Pattern TIME = Pattern.compile("[0-9]{8}T[0-9]{6}Z");
    private static final Pattern HEADER = Pattern.compile(ALGORITHM
            + " +Credential=(?<id>[^/, ]+)/(?<scope>(?<day>[0-9]{8})/[^/, ]{0,64}/(?<service>[^/, ]+)/aws4_request) *, *"
            + "SignedHeaders=(?<headers>[^, ]+) *, *Signature=(?<signature>[0-9a-f]{64})");

    private final AccessKey key;
    private final String time;
    private final String scope;
    private final byte[] claimed;
    private final CanonicalRequest canonical;
    private final @Nullable String declaredHash;
    private final boolean encrypted;

    private Signature(HttpServletRequest request, Matcher header, String time, AccessKeys keys) {
        key = keys.find(header.group("id"));
        this.time = time;
        scope = header.group("scope");
        claimed = HexFormat.of().parseHex(header.group("signature"));
        canonical = new CanonicalRequest(request, signedHeaders(request, header.group("headers")));
        declaredHash = request.getHeader("x-amz-content-sha256");
        encrypted = keys.proxies().isEncrypted(request);
    }

    /** Whether a request claims to be signed this way. */
    public static boolean isOn(HttpServletRequest request) {
        String authorization = request.getHeader("Authorization");
        return authorization != null && authorization.startsWith(ALGORITHM);
    }

    /** Whether a request claims to be signed for a service. */
    public static boolean isFor(String service, HttpServletRequest request) {
        return isOn(request) && request.getHeader("Authorization").contains("/" + service + "/aws4_request");
    }

    /** Checks the header's form, its key, its service and its time. Any region will do. */
    public static Signature of(HttpServletRequest request, String service, AccessKeys keys, Instant now) {
        String authorization = request.getHeader("Authorization");
        if (authorization == null) {
            throw new AwsFault(
                    AwsError.UNSIGNED, "The request has no Authorization header. Sign it with " + ALGORITHM + ".");
        }
        Matcher header = HEADER.matcher(authorization);
        if (!header.matches()) {
            throw incomplete("The Authorization header must be " + ALGORITHM
                    + " Credential=ID/DAY/REGION/SERVICE/aws4_request, SignedHeaders=NAMES, Signature=HEX.");
        }
        String time = Objects.toString(request.getHeader("X-Amz-Date"), "");
        Instant signed = instantOf(time);
        var signature = new Signature(request, header, time, keys);
        if (!header.group("service").equals(service) || !time.startsWith(header.group("day"))) {
            throw new AwsFault(
                    AwsError.WRONG_SIGNATURE,
                    "The credential must name the day of X-Amz-Date and the service " + service + ".");
        }
        if (Duration.between(signed, now).abs().compareTo(SKEW) > 0) {
            throw new AwsFault(
                    AwsError.EXPIRED,
                    "The request was signed at " + signed + ", which is more than " + SKEW.toMinutes()
                            + " minutes from this node's time, " + now + ".");
        }
        return signature;
    }

    /** Returns the key that has signed the request with this body. */
    public AccessKey verify(byte[] bodySha256, int bodySize) {
        String hash = Digests.hex(bodySha256);
        if (UNSIGNED_BODY.equals(declaredHash)) {
            if (!encrypted && bodySize > 0) {
                throw new AwsFault(
                        AwsError.WRONG_SIGNATURE,
                        "Without TLS, the signature must cover the body. A proxy that ends TLS must send X-Forwarded-Proto, from an address in the setting "
                                + Proxies.SETTING + ".");
            }
            hash = UNSIGNED_BODY;
        } else if (declaredHash != null && !declaredHash.equals(hash)) {
            throw new AwsFault(
                    AwsError.WRONG_SIGNATURE, "x-amz-content-sha256 is not the hash of the body that arrived.");
        }
        for (String spelling : canonical.spellings()) {
            // A header's characters are its bytes.
            String digest = Digests.hex(Digests.sha256().digest((spelling + hash).getBytes(ISO_8859_1)));
            if (key.signed(scope, String.join("\n", ALGORITHM, time, scope, digest), claimed)) {
                return key;
            }
        }
        throw new AwsFault(
                AwsError.WRONG_SIGNATURE,
                "The signature does not fit the request. Check the secret, and that no proxy changes the Host header.");
    }

    /** Parses the list, which must include Host and any X-Amz-Target: an unsigned action could be swapped for another. */
    private static List<String> signedHeaders(HttpServletRequest request, String list) {
        List<String> names = List.of(list.split(";", -1));
        for (String needed : List.of("host", "x-amz-target")) {
            if (!names.contains(needed) && (needed.equals("host") || request.getHeader(needed) != null)) {
                throw incomplete("SignedHeaders must include " + needed + ".");
            }
        }
        // Repeats would let a short header stand for a text of megabytes.
        if (Set.copyOf(names).size() < names.size() || !list.equals(list.toLowerCase(Locale.ROOT))) {
            throw incomplete("SignedHeaders must name each header once, in lower case.");
        }
        return names;
    }

    private static Instant instantOf(String time) {
        try {
            if (TIME.matcher(time).matches()) {
                return LocalDateTime.of(
                                Integer.parseInt(time, 0, 4, 10),
                                Integer.parseInt(time, 4, 6, 10),
                                Integer.parseInt(time, 6, 8, 10),
                                Integer.parseInt(time, 9, 11, 10),
                                Integer.parseInt(time, 11, 13, 10),
                                Integer.parseInt(time, 13, 15, 10))
                        .toInstant(ZoneOffset.UTC);
            }
        } catch (DateTimeException e) {
            // Refused like one of another form.
        }
        throw incomplete("X-Amz-Date must be a time such as 20260131T235959Z.");
    }

    private static AwsFault incomplete(String message) {
        return new AwsFault(AwsError.INCOMPLETE_SIGNATURE, message);
    }
}
