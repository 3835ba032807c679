package io.belfry.http.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessKeysTest {
    private static final String SECRET = "wJalrXUtnFEMI/K7MDENG";

    @Test
    void everyFaultIsNamedAndNoSecret() {
        Map<String, String> settings = Map.ofEntries(
                Map.entry("key.short.secret", "hunter2"),
                Map.entry("key.short.rights", "consume"),
                Map.entry("key.swapped.rights", SECRET),
                Map.entry("key.idle.secret", SECRET + "  # for the worker"),
                Map.entry("key.typo.secert", SECRET),
                Map.entry("key.lost.secret.file", SECRET),
                Map.entry("key.lost.rights", "publish, dance"),
                Map.entry(SECRET, ""));

        assertThatThrownBy(() -> AccessKeys.parse(settings))
                .hasMessageContainingAll(
                        "key.short must have at least 16",
                        "Give one of key.swapped.secret",
                        "key.swapped.rights must be",
                        "key.idle.rights must be",
                        "key.idle.secret seems to end in a comment",
                        "key.lost.rights must be",
                        "no setting \"key.typo.secert\"",
                        "key.lost.secret.file cannot be read")
                .hasMessageNotContainingAny(SECRET, "hunter2");
    }

    @Test
    void rightsAreReadInAnyCaseAndFromAnArray() {
        for (Object rights :
                List.of("Consume, PUBLISH", new String[] {"consume", "publish"}, List.of("publish", "consume"))) {
            AccessKey key = AccessKeys.parse(Map.of("key.a.secret", new String[] {SECRET}, "key.a.rights", rights))
                    .find("a");

            assertThat(Stream.of(Right.values())
                            .filter(right -> catchThrowable(() -> key.require(Set.of(right), "It")) == null))
                    .containsExactlyInAnyOrder(Right.CONSUME, Right.PUBLISH);
        }
    }

    @Test
    void aSecretInAFileSignsLikeOneInTheSettings(@TempDir Path folder) throws IOException, GeneralSecurityException {
        Path file = Files.writeString(folder.resolve("secret"), "\uFEFF" + SECRET + " \r\n");
        byte[] signature = ("AWS4" + SECRET).getBytes(UTF_8);
        for (String step : List.of("day", "region", "text")) {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(signature, "HmacSHA256"));
            signature = mac.doFinal(step.getBytes(UTF_8));
        }

        AccessKey key = AccessKeys.parse(Map.of(
                        "key.a.secret.file", file.toString(), "key.a.rights", "consume", "service.pid", AccessKeys.PID))
                .find("a");

        assertThat(key.signed("day/region", "text", signature)).isTrue();
        assertThat(key.signed("day/region", "other", signature)).isFalse();
    }
}
