package io.belfry.provider.hazelcast;

import com.hazelcast.core.HazelcastException;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.StreamSerializer;
import com.hazelcast.spi.exception.RetryableException;
import com.hazelcast.spi.exception.RetryableHazelcastException;
import java.io.IOException;

/**
 * Hazelcast's members answer "not yet" and "no" with exceptions, by Java serialization, which is refused here. Without
 * those answers, the member that takes over from a dead master would give up on the others.
 */
final class FailureSerializer implements StreamSerializer<Throwable> {
    @Override
    public int getTypeId() {
        return 0xBE1F;
    }

    @Override
    public void write(ObjectDataOutput out, Throwable failure) throws IOException {
        out.writeBoolean(failure instanceof RetryableException);
        out.writeString(failure.toString());
    }

    @Override
    public Throwable read(ObjectDataInput in) throws IOException {
        return in.readBoolean()
                ? new RetryableHazelcastException(in.readString())
                : new HazelcastException(in.readString());
    }
}
