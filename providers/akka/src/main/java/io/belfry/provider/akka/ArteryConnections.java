package io.belfry.provider.akka;

import static java.util.Objects.requireNonNull;

import akka.actor.Address;
import akka.actor.ExtendedActorSystem;
import akka.remote.RemoteActorRefProvider;
import akka.remote.artery.ArteryTransport;
import akka.remote.artery.Association;
import akka.stream.SharedKillSwitch;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ends Artery's connections to a silent member, so that it makes new ones. Artery sets no keepalive, so after a partition
 * an old connection would wait for TCP's next retransmission, up to two minutes.
 */
final class ArteryConnections {
    private static final String STREAMS = "streamMatValues";

    private ArteryConnections() {}

    /** Does what Artery does with idle streams. It has no API for that. */
    static void redial(ExtendedActorSystem system, Address address) {
        abort(association(system, address).associationState().controlIdleKillSwitch());
        redialFrames(system, address);
    }

    /** Leaves the connection of the heartbeats alone. */
    static void redialFrames(ExtendedActorSystem system, Address address) {
        abort(frameStream(system, address));
    }

    static @Nullable SharedKillSwitch frameStream(ExtendedActorSystem system, Address address) {
        var stream = streamsOf(association(system, address)).get(Association.OrdinaryQueueIndex());
        return stream.isEmpty() ? null : stream.get().streamKillSwitch();
    }

    private static Association association(ExtendedActorSystem system, Address address) {
        return ((ArteryTransport) ((RemoteActorRefProvider) system.provider()).transport()).association(address);
    }

    private static void abort(@Nullable SharedKillSwitch stream) {
        if (stream != null) {
            stream.abort(Association.OutboundStreamStopIdleSignal$.MODULE$);
        }
    }

    @SuppressWarnings("unchecked") // As the field is declared.
    private static scala.collection.Map<Object, Association.OutboundStreamMatValues> streamsOf(
            Association association) {
        try {
            Field field = Stream.of(Association.class.getDeclaredFields())
                    .filter(each -> each.getName().endsWith(STREAMS))
                    .findAny()
                    .orElseThrow();
            field.setAccessible(true);
            var streams = (AtomicReference<scala.collection.Map<Object, Association.OutboundStreamMatValues>>)
                    field.get(association);
            return requireNonNull(streams.get());
        } catch (IllegalAccessException e) {
            throw new LinkageError("This is not the Akka that the provider was written for", e);
        }
    }
}
