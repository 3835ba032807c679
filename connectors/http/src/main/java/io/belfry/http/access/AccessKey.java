package io.belfry.http.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.model.internal.Words;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A secret with its rights. The secret never leaves this object. Safe for any thread. */
public final class AccessKey {
    private static final String HMAC = "HmacSHA256";
    private static final int MAX_SCOPES = 64;

    private final String id;
    private final byte[] seed;
    private final Set<Right> rights;
    private final Map<String, byte[]> signingKeys = new ConcurrentHashMap<>();

    AccessKey(String id, String secret, Set<Right> rights) {
        this.id = id;
        seed = ("AWS4" + secret).getBytes(UTF_8);
        this.rights = rights;
    }

    /** Throws unless it has one of the rights. */
    public void require(Set<Right> any, String action) {
        if (Collections.disjoint(rights, any)) {
            String needed = any.stream().sorted().map(Words::of).collect(Collectors.joining(" or "));
            throw new AwsFault(
                    AwsError.DENIED, action + " needs the right " + needed + ", which the key " + id + " lacks.");
        }
    }

    /** Checks a signature in constant time. Only a valid one caches its signing key, so a client without the secret cannot fill the map. */
    boolean signed(String scope, String text, byte[] signature) {
        byte[] known = signingKeys.get(scope);
        byte[] key = known == null ? derive(scope) : known;
        boolean right = MessageDigest.isEqual(hmac(key, text), signature);
        if (right && known == null) {
            if (signingKeys.size() >= MAX_SCOPES) {
                signingKeys.clear();
            }
            signingKeys.put(scope, key);
        }
        return right;
    }

    private byte[] derive(String scope) {
        byte[] key = seed;
        for (String step : scope.split("/", -1)) {
            key = hmac(key, step);
        }
        return key;
    }

    private static byte[] hmac(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key, HMAC));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
