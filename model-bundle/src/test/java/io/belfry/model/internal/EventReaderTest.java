package io.belfry.model.internal;

import static io.belfry.model.internal.Events.json;
import static io.belfry.model.internal.Events.local;
import static io.belfry.model.internal.Events.read;
import static io.belfry.model.internal.Events.remote;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.EventType;
import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("UnusedVariable")
class EventReaderTest {
    private static final AtomicBoolean TRAP_RAN = new AtomicBoolean();

    @EventType("network")
    interface NetworkEvent extends Notification {}

    @EventType("link")
    sealed interface LinkEvent extends NetworkEvent permits LinkUp, LinkFault {}

    @EventType("fault")
    sealed interface LinkFault extends LinkEvent permits LinkDown {}

    @EventType("up")
    record LinkUp(int port) implements LinkEvent {}

    @EventType("down")
    record LinkDown(int port) implements LinkFault, NetworkEvent {}

    @EventType("reboot")
    record Reboot(int uptime) implements NetworkEvent {}

    record Plain(int port) implements Notification {}

    record Trap() implements Notification {
        static {
            TRAP_RAN.set(true);
        }
    }

    sealed interface Twins extends Notification permits Castor, Pollux {}

    @EventType("twin")
    record Castor() implements Twins {}

    @EventType("twin")
    record Pollux() implements Twins {}

    record Table(List<Plain> rows) implements Notification {}

    @ParameterizedTest
    @ValueSource(classes = {Table.class, JsonNotification.class})
    void listenersThatReadALargeEventAtOnceShareOneCopy(Class<? extends Notification> type) throws Exception {
        BrokerEvent event =
                remote(new Table(IntStream.range(0, 30_000).mapToObj(Plain::new).toList()));
        var together = new CyclicBarrier(8);
        Callable<List<Object>> listener = () -> {
            together.await();
            return List.of(read(type, event), event.payload());
        };
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<Future<List<Object>>> heard = threads.invokeAll(Collections.nCopies(8, listener));
            List<Object> kept = List.of(read(type, event), event.payload());
            for (Future<List<Object>> one : heard) {
                assertThat(one.get().stream().map(System::identityHashCode).toList())
                        .isEqualTo(kept.stream().map(System::identityHashCode).toList());
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aKindNamesEverySupertypeOnce() {
        assertThat(EventKind.of(LinkDown.class).names()).containsExactly("down", "fault", "link", "network");
        assertThat(EventKind.of(Plain.class))
                .isEqualTo(EventKind.named(Plain.class.getName()))
                .hasSameHashCodeAs(EventKind.named(Plain.class.getName()));
        assertThat(EventKind.of(LinkDown.class)).isNotEqualTo(EventKind.named("down"));
        assertThat(remote(new LinkDown(1)).kind()).isEqualTo(EventKind.named("down"));
    }

    @Test
    void badOrAmbiguousTypeNamesAreRefused() {
        @EventType("link*")
        record Starred() implements Notification {}

        assertThatThrownBy(() -> EventKind.of(Starred.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("Starred", "cannot hold *");
        assertThatThrownBy(() -> reader(Twins.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("type name twin");
    }

    @Test
    void aSubscriptionMatchesItsTypeAndItsSealedDescendants() {
        assertThat(reader(LinkEvent.class).typeNames()).containsExactly("link", "up", "fault", "down");
        assertThat(reader(NetworkEvent.class).typeNames()).containsExactly("network");
        assertThat(reader(Notification.class).typeNames()).containsExactly("*");
        assertThat(reader(JsonNotification.class).typeNames()).containsExactly("*");
    }

    @Test
    void aLocalObjectIsHandedOverAsItIs() {
        LinkUp up = new LinkUp(1);

        assertThat(read(NetworkEvent.class, local(up))).isSameAs(up);
    }

    @Test
    void recordsAndSchemalessEventsReachEachOthersListeners() {
        assertThat(read(LinkEvent.class, local(json("down", "{'port':2}")))).isEqualTo(new LinkDown(2));
        assertThat(read(JsonNotification.class, local(new LinkDown(2)))).isEqualTo(json("down", "{'port':2}"));
        assertThat(read(JsonNotification.class, remote(new LinkDown(2)))).isEqualTo(json("down", "{'port':2}"));
    }

    @Test
    void oneReaderOfASupertypeGivesEachEventItsOwnClass() {
        List<NetworkEvent> events =
                List.of(new LinkUp(1), new LinkUp(2), new LinkDown(3), new Reboot(4), new LinkUp(5));
        EventReader<NetworkEvent> reader = reader(NetworkEvent.class);

        assertThat(events.stream().map(event -> reader.read(remote(event)))).containsExactlyElementsOf(events);
    }

    @Test
    void anEventWhoseClassIsNotThereIsSchemalessOrAnError() {
        ClassLoader bare = ClassLoader.getPlatformClassLoader();
        BrokerEvent event = remote(new Reboot(4));

        assertThat(EventReader.of(Notification.class, bare).read(event)).isEqualTo(json("reboot", "{'uptime':4}"));
        assertThatThrownBy(() -> EventReader.of(NetworkEvent.class, bare).read(event))
                .isInstanceOf(EventFormatException.class)
                .hasMessageContainingAll("reboot", "sees no record", "NetworkEvent");
    }

    @Test
    void aClassThatIsNotASubtypeIsNeverInitialised() {
        BrokerEvent event = remote(json(Trap.class.getName(), "{}"));

        assertThatThrownBy(() -> read(NetworkEvent.class, event)).isInstanceOf(EventFormatException.class);
        assertThat(TRAP_RAN).isFalse();
    }

    @Test
    void aClassIsUsedOnlyUnderItsOwnTypeName() {
        assertThat(read(Notification.class, remote(json(Plain.class.getName(), "{'port':1}"))))
                .isEqualTo(new Plain(1));
        assertThat(read(Notification.class, remote(json(Reboot.class.getName(), "{}"))))
                .isInstanceOf(JsonNotification.class);
    }

    @Test
    void aListenerOfEverythingGetsASchemalessEventThatDoesNotFitItsNamesake() {
        JsonNotification odd = json(Plain.class.getName(), "{'port':'left'}");

        assertThat(read(Notification.class, remote(odd))).isEqualTo(odd);
    }

    @Test
    void aRecordOfAnUpdatedBundleIsReadAsTheNewClassAndThatBundleIsNotPinned() throws Exception {
        List<Object> kept = new ArrayList<>();
        WeakReference<ClassLoader> loader = exchangeWithAnotherLoader(kept);

        for (int collections = 0; collections < 20 && !loader.refersTo(null); collections++) {
            System.gc();
        }

        assertThat(loader.refersTo(null))
                .as("collected while %s are kept", kept)
                .isTrue();
    }

    private static WeakReference<ClassLoader> exchangeWithAnotherLoader(List<Object> kept) throws IOException {
        var loader = new ClassLoader(Roaming.class.getClassLoader()) {
            Class<? extends Notification> redefine() throws IOException {
                try (InputStream in = Roaming.class.getResourceAsStream("Roaming.class")) {
                    byte[] code = in.readAllBytes();
                    return defineClass(Roaming.class.getName(), code, 0, code.length)
                            .asSubclass(Notification.class);
                }
            }
        };
        Class<? extends Notification> updated = loader.redefine();
        Roaming original = new Roaming("a", List.of(1L), Optional.of(new Roaming("b", List.of(), Optional.empty())));
        CompiledFilter filter = CompiledFilter.compile(CompiledFilter.parse("{\"payload\":{\"/parent/name\":\"b\"}}"));

        Notification converted = EventReader.of(updated, loader).read(local(original));
        BrokerEvent back = remote(converted);

        assertThat(converted.getClass() == updated).isTrue();
        assertThat(filter.matches(local(converted))).isTrue();
        assertThat(read(Roaming.class, back)).isEqualTo(original);
        assertThat(EventReader.of(Notification.class, loader).read(back).getClass() == updated)
                .isTrue();
        kept.addAll(List.of(EventKind.of(updated), filter, back));
        return new WeakReference<>(loader);
    }

    private static <T extends Notification> EventReader<T> reader(Class<T> type) {
        return EventReader.of(type, EventReaderTest.class.getClassLoader());
    }
}
