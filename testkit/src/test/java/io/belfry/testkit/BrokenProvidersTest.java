package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import io.belfry.testkit.InProcessProviders.Flaw;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class BrokenProvidersTest {
    @Test
    void theContractFailsAProviderThatReordersFrames() {
        var contract = contractOn(() -> new Flaw() {
            private final Map<String, byte[]> held = new HashMap<>();

            @Override
            public void send(ProxySession session, String member, byte[] frame) {
                if (frame.length < 4096) {
                    session.send(member, frame);
                } else if (held.putIfAbsent(member, frame) != null) {
                    session.send(member, frame);
                    session.send(member, held.remove(member));
                }
            }
        });

        assertThatThrownBy(contract::fullWindowsOfFramesUpToTheLargestArriveWholeAndInOrder)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("frame 1 of 256 from a to node-2.example is out of order");
    }

    @Test
    void theContractFailsAProviderThatCutsItsLargestFrameShort() {
        var contract = contractOn(() -> new Flaw() {
            @Override
            public void send(ProxySession session, String member, byte[] frame) {
                session.send(member, Arrays.copyOf(frame, Math.min(frame.length, session.maxFrameBytes() - 1)));
            }
        });

        assertThatThrownBy(contract::fullWindowsOfFramesUpToTheLargestArriveWholeAndInOrder)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("lengths differ");
    }

    @Test
    void theContractFailsAProviderThatLeavesAThread() {
        ExecutorService leak = Executors.newSingleThreadExecutor(task -> new Thread(task, "forgotten"));
        var contract = contractOn(() -> {
            leak.execute(() -> {});
            return Flaw.NONE;
        });
        try {
            assertThatThrownBy(contract::aClosedSessionLeavesNoPortAndNoThread)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("[forgotten]");
        } finally {
            leak.shutdown();
        }
    }

    @Test
    void theContractFailsAProviderWhoseCallsOverlap() {
        var contract = contractOn(() -> new Flaw() {
            @Override
            public ProxyListener wrap(ProxyListener listener) {
                return new ProxyListener() {
                    @Override
                    public void onReachable(Set<String> members) {
                        var twin = CompletableFuture.runAsync(() -> listener.onReachable(members));
                        do {
                            listener.onReachable(members);
                        } while (!twin.isDone());
                    }

                    @Override
                    public void onFrame(String member, byte[] frame) {
                        listener.onFrame(member, frame);
                    }

                    @Override
                    public void onProblems(List<String> problems) {
                        listener.onProblems(problems);
                    }
                };
            }
        });

        assertThatThrownBy(contract::aNewMemberJoinsThoughTheOthersDoNotListIt)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("calls of onReachable overlapped");
    }

    private static ProviderContract contractOn(Supplier<Flaw> flaws) {
        var providers = new InProcessProviders();
        return new ProviderContract() {
            @Override
            protected DistributedPubSubProxy newProvider() {
                return providers.provider(flaws.get());
            }
        };
    }
}
