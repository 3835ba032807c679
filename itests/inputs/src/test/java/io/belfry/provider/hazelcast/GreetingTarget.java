package io.belfry.provider.hazelcast;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import com.hazelcast.cluster.Address;
import com.hazelcast.internal.nio.BufferObjectDataOutput;
import com.hazelcast.internal.serialization.InternalSerializationService;
import com.hazelcast.internal.serialization.impl.DefaultSerializationServiceBuilder;
import io.belfry.inputs.FuzzTarget;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

/** The greetings of the Hazelcast provider, and the wrapping of its frames. */
public final class GreetingTarget implements FuzzTarget {
    private final InternalSerializationService streams = new DefaultSerializationServiceBuilder().build();

    @Override
    public List<byte[]> seeds() throws IOException {
        var member = new Profile("node-1", new Address(InetAddress.getLoopbackAddress(), 2551), 5);
        return List.of(bytesOf(new Island("belfry", member, List.of(member))));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        try {
            new FrameOperation(null).readInternal(streams.createObjectDataInput(input));
        } catch (IOException e) {
            // Only what it allocates is of interest.
        }
        Island island;
        try {
            island = read(input);
        } catch (IOException e) {
            return false;
        }
        assertArrayEquals(bytesOf(island), bytesOf(read(bytesOf(island))));
        return true;
    }

    private Island read(byte[] bytes) throws IOException {
        var greeting = new GreetingOperation(unused -> {});
        greeting.readInternal(streams.createObjectDataInput(bytes));
        return greeting.island();
    }

    private byte[] bytesOf(Island island) throws IOException {
        BufferObjectDataOutput out = streams.createObjectDataOutput();
        new GreetingOperation(island, false).writeInternal(out);
        return out.toByteArray();
    }
}
