package io.belfry.mdsal.internal;

import io.belfry.api.Registration;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;

/** OpenDaylight's own cluster, which MD-SAL alone does not have. Safe for any thread. */
public interface ControllerCluster {
    /** Work that one controller of the cluster does at a time. */
    interface Duty {
        /** It is this controller's turn. It must not block. */
        void start();

        /** The turn is over. The next controller's starts when the stage completes. */
        CompletionStage<?> stop();
    }

    /** This controller's address, as the NETCONF topology names the one that has a device's session. */
    String selfAddress();

    /** Offers this controller for a duty. Those that give the same name take turns. */
    Registration offer(String name, Duty duty);

    /** Tells, by its name, of each application's cluster singleton as it starts and ends on this controller. */
    Registration watchSingletons(BiConsumer<String, Boolean> runsHere);
}
