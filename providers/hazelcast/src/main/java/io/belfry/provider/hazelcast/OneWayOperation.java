package io.belfry.provider.hazelcast;

import com.hazelcast.nio.serialization.IdentifiedDataSerializable;
import com.hazelcast.spi.impl.AllowedDuringPassiveState;
import com.hazelcast.spi.impl.operationservice.Operation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A message that goes straight to one node, and is neither answered nor retried. A topic would not do: each
 * hundred-thousandth publish waits for the receiver, and messages that find no connection are sent later, out of order.
 *
 * <p>It belongs to no partition, so Hazelcast never makes a partition table, and no migration or third member is
 * involved.
 */
abstract class OneWayOperation extends Operation implements IdentifiedDataSerializable, AllowedDuringPassiveState {
    static final int FACTORY_ID = 0xBE1F;

    private static final Logger LOG = LoggerFactory.getLogger(OneWayOperation.class);

    @Override
    public final int getFactoryId() {
        return FACTORY_ID;
    }

    @Override
    public final boolean returnsResponse() {
        return false;
    }

    /** Logs at debug level only, since the usual cause is a sender that is not yet, or no longer, a member. */
    @Override
    public final void logError(Throwable cause) {
        LOG.debug("A message from {} was dropped", getCallerAddress(), cause);
    }
}
