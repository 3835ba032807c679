package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.NetworkEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A credit window for each listener of a local peer. */
final class LocalCredit {
    private final List<CreditWindow> windows = new ArrayList<>();

    Consumer<NetworkEvent> around(CountingListener listener) {
        CreditWindow window = new CreditWindow();
        windows.add(window);
        return CreditWindow.granting(listener, window::grant);
    }

    /** The windows are asked only as often as they move, so that they cost the peer next to nothing. */
    BenchPublisher before(BenchPublisher publisher) {
        return event -> {
            if (CreditWindow.earnsGrant(event)) {
                for (CreditWindow window : windows) {
                    window.awaitRoomFor(event);
                }
            }
            publisher.publish(event);
        };
    }
}
