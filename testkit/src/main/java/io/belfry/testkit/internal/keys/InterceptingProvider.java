package io.belfry.testkit.internal.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands between one broker and its provider, keeps what that broker sends, and can send in its name. */
public final class InterceptingProvider implements DistributedPubSubProxy {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Sent(String to, byte[] frame) {}

    private final DistributedPubSubProxy provider;
    private final List<Sent> sent = new ArrayList<>();
    private @Nullable ProxySession session;

    public InterceptingProvider(DistributedPubSubProxy provider) {
        this.provider = provider;
    }

    @Override
    public String name() {
        return provider.name();
    }

    @Override
    public ProxySession open(ClusterPlan plan, ProxyListener listener) throws IOException {
        ProxySession opened = provider.open(plan, listener);
        synchronized (this) {
            session = opened;
        }
        return new ProxySession() {
            @Override
            public int maxFrameBytes() {
                return opened.maxFrameBytes();
            }

            @Override
            public void send(String member, byte[] frame) {
                synchronized (InterceptingProvider.this) {
                    sent.add(new Sent(member, frame));
                    opened.send(member, frame);
                }
            }

            @Override
            public void update(ClusterPlan next) {
                opened.update(next);
            }

            @Override
            public void close() {
                opened.close();
            }
        };
    }

    public synchronized List<byte[]> sentTo(String member) {
        return sent.stream()
                .filter(each -> each.to().equals(member))
                .map(Sent::frame)
                .toList();
    }

    public synchronized boolean saw(String text) {
        return sent.stream().anyMatch(each -> new String(each.frame(), ISO_8859_1).contains(text));
    }

    public synchronized void inject(String member, byte[] frame) {
        Objects.requireNonNull(session).send(member, frame);
    }
}
