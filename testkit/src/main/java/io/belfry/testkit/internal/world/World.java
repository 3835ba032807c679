package io.belfry.testkit.internal.world;

import io.belfry.runtime.internal.Platform;
import java.util.Random;

/** Where the brokers of one test get their time and threads. */
public interface World extends AutoCloseable {
    /** One broker's share of the world. */
    interface Machine extends Platform {
        /** Lets its last tasks finish. */
        void close();

        /** Stops it dead, as far as that can be done. */
        default void halt() {
            close();
        }
    }

    /** What the network and the test itself run on. */
    Platform platform();

    Machine newMachine();

    /** The source of every chance decision. */
    Random random();

    @Override
    void close();
}
