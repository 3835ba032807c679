package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.NetworkEvent;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.MessageCodec;
import io.vertx.core.eventbus.MessageConsumerOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.List;
import java.util.function.Consumer;

/** Vert.x's event bus, with local consumers on one event loop and a codec that copies nothing. */
public final class VertxBus implements LocalSystem {
    private static final String ADDRESS = "events";

    @Override
    public BenchPublisher start(List<CountingListener> listeners) {
        EventBus bus = Vertx.vertx(new VertxOptions()
                        .setFileSystemOptions(new FileSystemOptions()
                                .setFileCachingEnabled(false)
                                .setClassPathResolvingEnabled(false)))
                .eventBus();
        Identity codec = new Identity();
        bus.registerCodec(codec);
        LocalCredit credit = new LocalCredit();
        for (CountingListener listener : listeners) {
            Consumer<NetworkEvent> hear = credit.around(listener);
            bus.<NetworkEvent>consumer(
                            new MessageConsumerOptions()
                                    .setAddress(ADDRESS)
                                    .setLocalOnly(true)
                                    .setMaxBufferedMessages(2 * CreditWindow.SIZE),
                            message -> hear.accept(message.body()))
                    .completion()
                    .await();
        }
        DeliveryOptions options = new DeliveryOptions().setLocalOnly(true).setCodecName(codec.name());
        return credit.before(event -> bus.publish(ADDRESS, event, options));
    }

    private static final class Identity implements MessageCodec<NetworkEvent, NetworkEvent> {
        @Override
        public void encodeToWire(Buffer buffer, NetworkEvent event) {
            throw new UnsupportedOperationException("The bus is not clustered.");
        }

        @Override
        public NetworkEvent decodeFromWire(int position, Buffer buffer) {
            throw new UnsupportedOperationException("The bus is not clustered.");
        }

        @Override
        public NetworkEvent transform(NetworkEvent event) {
            return event;
        }

        @Override
        public String name() {
            return "network-event";
        }

        @Override
        public byte systemCodecID() {
            return -1;
        }
    }
}
