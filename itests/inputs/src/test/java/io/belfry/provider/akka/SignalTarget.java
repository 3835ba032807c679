package io.belfry.provider.akka;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Texts;
import java.io.IOException;
import java.io.NotSerializableException;
import java.util.List;
import java.util.Set;

/** The greetings of the Akka provider. */
public final class SignalTarget implements FuzzTarget {
    private final SignalSerializer serializer = new SignalSerializer();

    @Override
    public List<byte[]> seeds() {
        return List.of(
                serializer.toBinary(new Signal.Greeting("belfry", "node-1", 7, Set.of(7L, 8L), new Rank(2, 7), true)));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Object signal;
        try {
            signal = serializer.fromBinary(input, input.length > Long.BYTES ? "G" : "F");
        } catch (NotSerializableException e) {
            return Texts.refused(e);
        }
        assertEquals(signal, serializer.fromBinary(serializer.toBinary(signal), serializer.manifest(signal)));
        return true;
    }
}
