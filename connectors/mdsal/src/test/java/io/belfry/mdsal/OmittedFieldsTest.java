package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OmittedFieldsTest {
    private static final OmittedFields USUAL = new OmittedFields(Set.of(), Set.of());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password",
                "m:cleartext-password",
                "adminPassword",
                "hashed-password",
                "passphrase",
                "shared-secret",
                "private-key",
                "cleartext-symmetric-key",
                "pre-shared-key",
                "auth-key",
                "key-string",
                "psk",
                "encrypt-key",
                "encrypt-salt",
                "salt",
                "keystoreFile",
                "pair-value",
                "access-token"
            })
    void aSecretIsLeftOutAtAnyDepth(String name) {
        assertThat(USUAL.removeFrom(Map.of("list", List.of(Map.of("id", 1, name, "x")))))
                .isEqualTo(Map.of("list", List.of(Map.of("id", 1))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"username", "key-id", "public-key", "passive", "bypass", "token-bucket", "secrets-module:name"})
    void whatOnlySoundsLikeOneStays(String name) {
        assertThat(USUAL.removeFrom(Map.of(name, "x"))).containsKey(name);
    }
}
