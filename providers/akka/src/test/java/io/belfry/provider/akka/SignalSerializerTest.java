package io.belfry.provider.akka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.provider.akka.Signal.Farewell;
import io.belfry.provider.akka.Signal.Greeting;
import java.io.NotSerializableException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SignalSerializerTest {
    private final SignalSerializer serializer = new SignalSerializer();
    private final List<Signal> signals = List.of(greeting("node-1.a_b"), new Farewell(Long.MIN_VALUE));

    @Test
    void signalsComeBackEqualEvenWithFieldsOfALaterVersionBehindThem() throws NotSerializableException {
        for (Signal signal : signals) {
            byte[] bytes = serializer.toBinary(signal);
            assertThat(serializer.fromBinary(Arrays.copyOf(bytes, bytes.length + 3), serializer.manifest(signal)))
                    .isEqualTo(signal);
        }
    }

    @Test
    void aSignalCutShortAnywhereIsRefused() {
        for (Signal signal : signals) {
            byte[] bytes = serializer.toBinary(signal);
            for (int length = 0; length < bytes.length; length++) {
                assertRefused(Arrays.copyOf(bytes, length), serializer.manifest(signal));
            }
        }
    }

    @Test
    void anUnknownKindAndANameWithALineBreakAreRefused() {
        var broken = greeting("a\nb");
        assertRefused(serializer.toBinary(broken), serializer.manifest(broken));
        assertRefused(serializer.toBinary(greeting("a")), "?");
    }

    private void assertRefused(byte[] bytes, String manifest) {
        assertThatThrownBy(() -> serializer.fromBinary(bytes, manifest)).isInstanceOf(NotSerializableException.class);
    }

    private static Greeting greeting(String name) {
        return new Greeting("test", name, -7, Set.of(-7L, 9L), new Rank(2, -7), true);
    }
}
